package connectorconfig

import (
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"
)

// expectRedacted takes texts in which ⟦…⟧ marks what must go. All else must stay, on a second pass too.
func expectRedacted(t *testing.T, r *Redactor, marked ...string) {
	t.Helper()
	for _, m := range marked {
		var text, want string
		for part := range strings.SplitSeq(m, "⟧") {
			kept, secret, found := strings.Cut(part, "⟦")
			text, want = text+kept+secret, want+kept
			if found {
				want += Redacted
			}
		}
		if got := r.Redact(text); got != want || r.Redact(got) != want {
			t.Errorf("%q\n  got %q\n then %q\n want %q", text, got, r.Redact(got), want)
		}
	}
}

func TestRedactByPattern(t *testing.T) {
	expectRedacted(t, &Redactor{},
		"",
		"Cannot reach mongodb://me:⟦p@ss:word⟧@host:27017/db",
		"No suitable driver for jdbc:postgresql://host/db?user=me&password=⟦hunter2⟧&ssl=true",
		"jdbc:sqlserver://host:1433;user=me@corp;password={⟦a;b⟧};encrypt=true",
		"jdbc:oracle:thin:me/⟦hunter2⟧@host",
		`PlainLoginModule required username="me" password="⟦two \" words⟧";`,
		`required password='⟦two words⟧' user='me'`,
		`{"user":"me","client_secret": "⟦hunter2⟧"}`,
		`"{\"password\":\"⟦hunter2⟧\"}"`,
		"password=⟦token=secret=x⟧ next",
		"sent Authorization: Basic ⟦bWU6aHVudGVyMg==⟧ and Bearer ⟦abc.def.ghi⟧",
		"-----BEGIN RSA PRIVATE KEY-----⟦\nabc\ndef\n⟧-----END RSA PRIVATE KEY-----",
		"cut short: -----BEGIN PRIVATE KEY-----⟦\nabc⟧",
		"Connector config {⟦name=a, odd=hunter2, x={y}⟧} contains no connector type",
		"Invalid value ⟦hunter2⟧ for configuration db.password: ⟦hunter2⟧ is too short",
		"Invalid value many for configuration tasks.max: Not a number of type INT",
		`FATAL: password authentication failed for user "me"`,
		"key.converter=StringConverter, primary.key.mode=record_key, password=${file:/s:pw}, token=[hidden]",
	)
}

func TestRedactEncodedForms(t *testing.T) {
	r := &Redactor{}
	r.AddValues(`p"a\s <*~>/é`)
	expectRedacted(t, r,
		`a⟦p"a\s <*~>/é⟧b`,
		`⟦p\"a\\s <*~>/é⟧ and ⟦p\"a\\s \u003c*~\u003e/é⟧`,
		`⟦p%22a%5Cs+%3C%2A~%3E%2F%C3%A9⟧, ⟦p%22a%5Cs%20%3C%2A~%3E%2F%C3%A9⟧, ⟦p%22a%5Cs+%3C*%7E%3E%2F%C3%A9⟧`,
	)
}

func TestShortSecretsDoNotShredAMessage(t *testing.T) {
	r := &Redactor{}
	r.AddValues("1", "admin", "", " ", "true", "redacted")
	expectRedacted(t, r,
		"Task 1 failed on worker 10.0.0.1:8081 with 1 error(s) at Worker.java:1",
		"org.apache.kafka.clients.admin.AdminClient, administrator, admin-client-1, enabled=true",
		`Invalid value ⟦1⟧ for pin, pin=⟦1⟧, pin "⟦1⟧", For input: ⟦1⟧`,
		"Login with ⟦admin⟧ failed. It was ⟦admin⟧.",
		"“⟦admin⟧”, «⟦admin⟧», 密码⟦admin⟧错误",
		`"refused:\n⟦admin⟧", pin%3D⟦admin⟧%26x`,
	)
}

func TestOverlappingSecretsLeaveNothing(t *testing.T) {
	r := &Redactor{}
	r.AddValues("abc123def", "123def456", "c123de")
	expectRedacted(t, r, "x ⟦abc123def456⟧ y")
}

func TestRedactDeclaration(t *testing.T) {
	r := &Redactor{}
	r.AddDeclaration(Declaration{
		Plain:     config{"db.password": "plain-pw", "url": "db://me:url%40pw@dbhost/x", "topics": "orders", "transforms.t.size": "${env:SIZE}"},
		Sensitive: config{"name": "orders", "user.info": "me:info-pw", "odd": "${env:ODD}"},
		WriteOnly: config{"pem": "first long line\nsecond long line\n"},
	})
	r.AddConfig(config{"typed": "typed-pw"}, PasswordKeys{"typed": true})
	expectRedacted(t, r,
		"⟦plain-pw⟧ ⟦url%40pw⟧ ⟦url@pw⟧ ⟦info-pw⟧ ⟦typed-pw⟧ ⟦second long line⟧",
		"orders on dbhost uses ${env:ODD}",
		"Invalid value ⟦big⟧ for configuration odd: no",
		"Invalid value ⟦huge⟧ for configuration size: ⟦huge⟧ is not a number",
		"Invalid value huge for configuration resize: no",
	)
	// What was printed before must not change the answer.
	if !r.Knows("me:info-pw") || r.Knows("plain-pw") || r.Knows("orders") {
		t.Error("Knows must hold for the values of the secret maps only")
	}
}

func TestRedactResolvedPlaceholders(t *testing.T) {
	tests := []struct{ template, resolved, marked string }{
		{"${env:A}", "hunter2", "got ⟦hunter2⟧"},
		{"db://host/x?pin=${file:/s:pin}&a=(b)", "db://host/x?pin=hunter2&a=(b)", "db://host/x?pin=⟦hunter2⟧&a=(b)"},
		{"${env:U}/${env:PW}", "someone/hun/ter", "got ⟦hun/ter⟧"},
		{"a, ${env:B}", "a,hunter2", "got ⟦a,hunter2⟧"},
		{"${env:A}", "[hidden]", "got [hidden]"},
		{"${nope:A}", "${nope:A}", "got ${nope:A}"},
		{"", "default", "got default"},
	}
	for _, test := range tests {
		r := &Redactor{}
		r.AddResolved(test.template, test.resolved)
		expectRedacted(t, r, test.marked)
	}
}

func TestRedactorIsSafeForConcurrentUse(t *testing.T) {
	r := &Redactor{}
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			secret := fmt.Sprint("secret-", i)
			r.AddDeclaration(Declaration{Sensitive: config{"odd": secret}})
			expectRedacted(t, r, "got ⟦"+secret+"⟧")
		})
	}
	group.Wait()
}

func FuzzRedact(f *testing.F) {
	f.Add("password=", `a"b c`, " at x.y")
	f.Add("Invalid value ", "é\n", " for configuration token")
	f.Fuzz(func(t *testing.T, before, middle, after string) {
		secret := "CANARY" + middle + "CANARY"
		r := &Redactor{}
		r.AddValues(secret)
		for _, form := range []string{secret, url.QueryEscape(secret), jsonEscape(secret, false)} {
			if got := r.Redact(before + form + after); strings.Contains(got, form) {
				t.Errorf("%q is left in %q", form, got)
			}
		}
	})
}

// BenchmarkRedact shows the same MB/s at each size for as long as redaction is linear.
func BenchmarkRedact(b *testing.B) {
	d := Declaration{Plain: config{}, Sensitive: config{}}
	for i := range 1000 {
		d.Plain[fmt.Sprint("plain.", i)] = "${env:X}"
		d.Sensitive[fmt.Sprint("odd.", i)] = fmt.Sprint("value/", i, "/x")
	}
	for name, piece := range map[string]string{
		"frames":      "\tat org.apache.kafka.connect.runtime.WorkerTask.run(WorkerTask.java:280)\n",
		"echoes":      "Invalid value hunter2 for configuration token: value/7/x\n",
		"assignments": "password=",
		"braces":      "password={ ",
	} {
		for _, size := range []int{64 << 10, 1 << 20} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				r, text := &Redactor{}, strings.Repeat(piece, size/len(piece))
				r.AddDeclaration(d)
				r.Redact("")
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					r.Redact(text)
				}
			})
		}
	}
}

func BenchmarkAddDeclaration(b *testing.B) {
	for _, size := range []int{200, 2000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			d := Declaration{Sensitive: config{}}
			for i := range size {
				d.Sensitive[fmt.Sprint("key.", i)] = fmt.Sprint("db://me:pw", i, "@host")
			}
			for b.Loop() {
				r := &Redactor{}
				r.AddDeclaration(d)
				r.Redact("")
			}
		})
	}
}
