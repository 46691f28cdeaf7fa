package search

import (
	"encoding/binary"
	"math"
)

// Vector is an embedding of unit length, kept to a byte for each dimension. It is stored as it is:
// a float32 scale, and then the signed bytes. An empty one stands for a text that the model refused.
type Vector []byte

const scaleBytes = 4

// NewVector packs an embedding. One that has no direction gives an empty vector.
func NewVector(values []float64) Vector {
	var squares, largest float64
	for _, value := range values {
		squares += value * value
		largest = max(largest, math.Abs(value))
	}
	if squares == 0 || math.IsInf(squares, 0) {
		return Vector{}
	}
	step := largest / math.MaxInt8
	v := make(Vector, scaleBytes, scaleBytes+len(values))
	binary.LittleEndian.PutUint32(v, math.Float32bits(float32(step/math.Sqrt(squares))))
	for _, value := range values {
		v = append(v, byte(int8(math.Round(value/step))))
	}
	return v
}

// Dimensions is the number of values.
func (v Vector) Dimensions() int { return max(0, len(v)-scaleBytes) }

func (v Vector) scale() float32 { return math.Float32frombits(binary.LittleEndian.Uint32(v)) }

func (v Vector) at(dimension int) float32 { return v.scale() * float32(int8(v[scaleBytes+dimension])) }

// Similarity is the cosine of two vectors, or zero if they cannot be compared.
func (v Vector) Similarity(other Vector) float32 {
	if len(v) != len(other) || len(v) == 0 {
		return 0
	}
	a := v[scaleBytes:]
	b := other[scaleBytes:]
	var sum int32
	for len(a) >= 4 && len(b) >= 4 {
		sum += product(a[0], b[0]) + product(a[1], b[1]) + product(a[2], b[2]) + product(a[3], b[3])
		a = a[4:]
		b = b[4:]
	}
	for i := range a {
		sum += product(a[i], b[i])
	}
	return float32(sum) * v.scale() * other.scale()
}

func product(a, b byte) int32 { return int32(int8(a)) * int32(int8(b)) }
