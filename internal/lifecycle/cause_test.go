package lifecycle

import (
	"strings"
	"testing"
)

const nestedTrace = `org.example.ConnectException: Cannot start with hunter2
	at org.example.Task.start(Task.java:1)
Caused by: org.example.SQLException: FATAL: bad login
db.password is hunter2
	at org.example.Driver.connect(Driver.java:2)
	Suppressed: java.io.IOException: closing hunter2
		... 3 more
	Caused by: java.net.SocketException: hunter2
		... 4 more
`

func TestRootCause(t *testing.T) {
	for _, test := range [][2]string{
		{"", ""},
		{"java.lang.NullPointerException\n\tat a.B.c(B.java:1)\n", "java.lang.NullPointerException"},
		{"a.B: one\r\n\tat a.B.c(B.java:1)\r\nCaused by: a.C: two\r\nCaused by: a.D: three\r\n\t... 9 more\r\n", "a.D: three"},
		{"a.B: bad token\n at [Source: x; line: 1]", "a.B: bad token at [Source: x; line: 1]"},
		{nestedTrace, "org.example.SQLException: FATAL: bad login db.password is hunter2"},
		{strings.Repeat("é", maxCauseLength) + " the reason", strings.Repeat("é", maxCauseLength/2) + "…" + strings.Repeat("é", maxCauseLength/2-11) + " the reason"},
	} {
		expectText(t, "root cause", RootCause(test[0]), test[1])
	}
}

func TestWithoutMessages(t *testing.T) {
	got := withoutMessages(nestedTrace)
	for _, gone := range []string{"hunter2", "db.password"} {
		if strings.Contains(got, gone) {
			t.Errorf("%s is left in:\n%s", gone, got)
		}
	}
	if !strings.Contains(got, "(Driver.java:2)") || !strings.HasPrefix(RootCause(got), "org.example.SQLException (message withheld") {
		t.Errorf("classes and frames must stay:\n%s", got)
	}
}
