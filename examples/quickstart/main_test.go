package main

func Example() {
	main()
	// Output: 80000 entities are left
}
