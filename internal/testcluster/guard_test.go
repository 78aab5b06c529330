package testcluster

import (
	"path/filepath"
	"testing"
)

func TestGuardRunsOnlyWhenAbandoned(t *testing.T) {
	t.Parallel()
	for _, abandoned := range []bool{true, false} {
		marker := filepath.Join(t.TempDir(), "cleaned up")
		guard, err := startGuard(`touch "$1"`, marker)
		if err != nil {
			t.Fatal(err)
		}
		if abandoned {
			// What the kernel does when this process dies.
			if err := guard.pipe.Close(); err != nil {
				t.Fatal(err)
			}
		}
		guard.dismiss()
		if ran := exists(marker); ran != abandoned {
			t.Errorf("abandoned = %t, but the script ran = %t", abandoned, ran)
		}
	}
}
