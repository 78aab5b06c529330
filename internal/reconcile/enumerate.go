package reconcile

import (
	"fmt"
	"strings"
)

const maxItemsShown = 10

// Enumerate joins the first few items and counts the rest.
func Enumerate(items []string, separator string) string {
	if len(items) <= maxItemsShown {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:maxItemsShown], separator), separator, len(items)-maxItemsShown)
}
