package provider_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// patience bounds a wait for something that must happen. It is no measure of speed.
const patience = 2 * time.Minute

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// eventually waits until get returns want.
func eventually[T any](t *testing.T, what string, get func() T, want T) {
	t.Helper()
	got := get()
	for start := time.Now(); !cmp.Equal(got, want, cmpopts.EquateEmpty()) && time.Since(start) < patience; got = get() {
		time.Sleep(200 * time.Millisecond)
	}
	equal(t, what, got, want)
}

// settlesAt waits until get returns want, and checks that nothing more follows.
func settlesAt[T any](t *testing.T, what string, get func() T, want T) {
	t.Helper()
	eventually(t, what, get, want)
	time.Sleep(1500 * time.Millisecond)
	equal(t, what, get(), want)
}
