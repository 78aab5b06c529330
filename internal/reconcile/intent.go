package reconcile

import (
	"fmt"
	"slices"
)

// redirectingKeys say which offsets a connector uses.
var redirectingKeys = []string{
	topicsKey, patternKey, groupKey, consumerServersKey, adminServersKey, "offsets.storage.topic", "producer.override.bootstrap.servers",
}

// Intent is what one plan has in store for a connector. Several resources add to it, in any order.
type Intent struct {
	// ResetsOnDestroy is a destroy that deletes the offsets, and Successor a connector that is to take them.
	ResetsOnDestroy bool
	Successor       string
	// MovesOffsets is a move, and Rewrites the keys that an update changes.
	MovesOffsets bool
	Rewrites     []string
}

// Conflict returns an error if the result would depend on the order of the apply.
func (i Intent) Conflict(name string) error {
	redirecting := slices.DeleteFunc(slices.Clone(i.Rewrites), func(key string) bool { return !slices.Contains(redirectingKeys, key) })
	switch {
	case i.ResetsOnDestroy && i.Successor != "":
		return fmt.Errorf("this apply would destroy connector %q with reset_offsets_on_destroy, and so delete the offsets that %q is to take over. "+
			"Add a moved block from the old resource to the new one, which makes this a rename, or first apply reset_offsets_on_destroy = false", name, i.Successor)
	case i.MovesOffsets && len(redirecting) > 0:
		return fmt.Errorf("this apply would move the offsets of connector %q, and also change which offsets it uses (%s). "+
			"Apply the config change first, with -target or by adding the move afterwards", name, Enumerate(redirecting, ", "))
	}
	return nil
}
