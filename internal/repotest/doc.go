// Package repotest tests the repository as a whole: its docs, its layering, and what the compiler makes of its API.
package repotest
