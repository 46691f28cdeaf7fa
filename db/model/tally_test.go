package model

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPercentilesAreWithinFourPercentAndNeverAboveTheSlowestCall(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 9))
	for range 300 {
		var halves [2]Tally
		durations := make([]int64, 1+random.IntN(400))
		spread := 22 * random.Float64()
		for i := range durations {
			durations[i] = int64(math.Exp(spread * random.Float64()))
			halves[i%2].Count(&Call{Micros: durations[i]})
		}
		halves[0].Add(&halves[1])
		slices.Sort(durations)
		for _, percent := range []int{50, 95, 99} {
			want := durations[(percent*len(durations)+99)/100-1]
			got := halves[0].Percentile(int64(percent))
			if math.Abs(float64(got-want)) > 0.04*float64(want) || got > slices.Max(durations) {
				t.Fatalf("p%d of %v is %d, want %d", percent, durations, got, want)
			}
		}
	}
}
