package reconcile

import (
	"strings"
	"testing"
)

func TestEnumerate(t *testing.T) {
	items := strings.Split("abcdefghijkl", "")
	expectText(t, "ten", Enumerate(items[:10], ","), "a,b,c,d,e,f,g,h,i,j")
	expectText(t, "twelve", Enumerate(items, ","), "a,b,c,d,e,f,g,h,i,j,and 2 more")
}
