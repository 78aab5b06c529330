package reconcile

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"terraform-provider-kafka-connect/internal/connectorconfig"
)

// The page is the table of this test: each of its cells is a rule.
func TestTransitionsAreThoseOfTheManual(t *testing.T) {
	page, err := os.ReadFile("../../templates/guides/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "| When |")
	table, _, _ = strings.Cut(table, "\n\n")
	cells := func(line string) []string { return strings.Split(strings.Trim(line, "| "), " | ") }
	proof := func(cell string) Proof { return Proof(strings.TrimPrefix(strings.Trim(cell, "`"), "proven")) }

	lines, shown := strings.Split(table, "\n"), map[Event]map[Proof]Proof{}
	for _, line := range lines[2:] {
		row := cells(line)
		shown[Event(row[0])] = map[Proof]Proof{}
		for i, from := range cells(lines[0]) {
			shown[Event(row[0])][proof(from)] = proof(row[i+1])
		}
	}
	expect(t, "transitions", transitions, shown)
	expect(t, "no event", OldStatus.after(""), OldStatus)
}

func TestRecordOpensAsItWasStored(t *testing.T) {
	for text, want := range map[string]Record{
		`{"masking":{},"outdated_keys":["a"]}`: {Masking: &connectorconfig.Masking{}, OutdatedKeys: []string{"a"}},
		`{}`:                                   {},
		`{"unproven":true}`:                    {Proof: Unproven},
		`{"unproven":true,"old_status":true}`:  {Proof: OldStatus},
		`{"unproven":true,"lost_tasks":true}`:  {Proof: Unproven},
		`{"write_only_keys":["a"],"imported":true,"held_keys":["b"],"stray_keys":["c"],"failed_at":"2027-01-04T12:00:00Z","restart_attempts":2,"destroying":true}`: {
			WriteOnlyKeys: []string{"a"}, Imported: true, HeldKeys: []string{"b"}, StrayKeys: []string{"c"},
			FailedAt: time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC), RestartAttempts: 2, Destroying: true,
		},
	} {
		saved, _ := json.Marshal(want)
		for _, stored := range []string{text, string(saved)} {
			var got Record
			expectError(t, stored, json.Unmarshal([]byte(stored), &got), "")
			expect(t, stored, got, want)
		}
	}
}
