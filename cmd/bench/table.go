package main

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// table is the result of a scenario.
type table struct {
	caption string
	rows    [][]string
}

func newTable(caption string, headings ...string) *table {
	return &table{caption: caption, rows: [][]string{headings, slices.Repeat([]string{"-"}, len(headings))}}
}

func (t *table) add(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		if d, ok := cell.(time.Duration); ok {
			cell = fmt.Sprintf("%.2f s", d.Seconds())
		}
		row[i] = fmt.Sprint(cell)
	}
	t.rows = append(t.rows, row)
}

// String returns aligned Markdown.
func (t *table) String() string {
	var text strings.Builder
	aligned := tabwriter.NewWriter(&text, 0, 0, 1, ' ', 0)
	for _, row := range t.rows {
		fmt.Fprintf(aligned, "| %s\t|\n", strings.Join(row, "\t| "))
	}
	_ = aligned.Flush() // A strings.Builder does not fail.
	return t.caption + "\n\n" + text.String()
}

// ratio is a over b, or a dash if either was not measured.
func ratio(a, b time.Duration) string {
	if a <= 0 || b <= 0 {
		return "-"
	}
	return fmt.Sprintf("%.2fx", a.Seconds()/b.Seconds())
}
