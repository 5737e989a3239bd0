package value

// Marshals reports whether hashing, encoding or copying a value can call a marshaler of the user's.
func (p *Plan) Marshals() bool {
	return p.reaches(func(part *Plan) bool { return part.marshals }, map[*Plan]bool{})
}
