package main

import (
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"text/tabwriter"
)

// summarize prints, for each contact rate, the mean, least and greatest of its runs' peaks.
func (x sweep) summarize(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "contacts\truns\tmean peak\tleast\tgreatest\t")
	for _, contacts := range x.contacts {
		var peaks []int
		sum := 0.0
		for seed := range uint64(x.replicates) {
			path := x.file(contacts, seed)
			curve, err := readCurve(path, x.days)
			if err != nil {
				return fmt.Errorf("%s: %w; remove the file to make that run again", path, err)
			}
			peak := slices.Max(curve)
			peaks, sum = append(peaks, peak), sum+float64(peak)
		}
		fmt.Fprintf(table, "%v\t%d\t%.0f\t%d\t%d\t\n", contacts, len(peaks), sum/float64(len(peaks)), slices.Min(peaks), slices.Max(peaks))
	}
	return table.Flush()
}

// readCurve returns the number of sick agents at the start of a recorded run and after each day.
func readCurve(path string, days int) ([]int, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	rows, err := csv.NewReader(f).ReadAll()
	if err != nil {
		return nil, err
	}
	const name = "census_Sick"
	if len(rows) != days+2 || !slices.Contains(rows[0], name) {
		return nil, fmt.Errorf("want a column %s with %d values", name, days+1)
	}
	column, curve := slices.Index(rows[0], name), make([]int, days+1)
	for day, row := range rows[1:] {
		if curve[day], err = strconv.Atoi(row[column]); err != nil {
			return nil, err
		}
	}
	return curve, nil
}
