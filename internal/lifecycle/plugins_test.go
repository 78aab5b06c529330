package lifecycle

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/connect"
)

func TestSameClass(t *testing.T) {
	for class, want := range map[string]bool{
		"a.FileSinkConnector": true, "FileSinkConnector": true, "FileSink": true,
		"b.FileSinkConnector": false, "a.FileSink": false, "Sink": false, "": false,
	} {
		if sameClass("a.FileSinkConnector", class) != want || sameClass(class, "a.FileSinkConnector") != want {
			t.Errorf("%q: want %t", class, want)
		}
	}
}

func TestMismatchedPlugins(t *testing.T) {
	plugin := func(class, version string) connect.Plugin { return connect.Plugin{Class: class, Version: version} }
	first := []connect.Plugin{plugin("same", "1"), plugin("twice", "1"), plugin("twice", "1"), plugin("upgraded", "1")}
	second := []connect.Plugin{plugin("extra", "1"), plugin("same", "1"), plugin("upgraded", "2")}
	if got, want := MismatchedPlugins([][]connect.Plugin{first, second}), []string{"extra", "twice", "upgraded"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := MismatchedPlugins([][]connect.Plugin{first, first}); len(got) > 0 {
		t.Errorf("equal workers differ in %q", got)
	}
}

func TestUnknownClass(t *testing.T) {
	installed := []connect.Plugin{{Class: "a.FileSink", Version: "1"}, {Class: "a.FileSink", Version: "2"}, {Class: "b.PostgresConnector"}}
	message, suggestions, _ := strings.Cut(UnknownClass(installed, "postgress"), " Installed, the most alike first:")
	expectText(t, "suggestions", suggestions, "\n  b.PostgresConnector\n  a.FileSink")
	expectText(t, "none installed", UnknownClass(nil, "postgress"), message)
	if !strings.Contains(message, `no plugin "postgress"`) {
		t.Errorf("%q does not name the class", message)
	}
}
