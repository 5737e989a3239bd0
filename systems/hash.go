package systems

// golden is 2⁶⁴ divided by the golden ratio. Multiplying by it spreads consecutive numbers evenly over the top bits.
const golden = 0x9e3779b97f4a7c15

// scramble maps different numbers to different ones that look unrelated. It is a step of SplitMix64.
func scramble(x uint64) uint64 {
	x += golden
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
