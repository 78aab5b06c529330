package lifecycle

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-kafka-connect/internal/connect"
)

func validated(name string, messages ...string) connect.ValidatedKey {
	var key connect.ValidatedKey
	key.Value.Name, key.Value.Errors = name, messages
	return key
}

func TestFindings(t *testing.T) {
	const (
		missing  = `Missing required configuration "host" which has no default value.`
		required = "A value is required"
		notInt   = "Invalid value x for configuration size: Not a number of type INT"
		refused  = "Error while validating connector config: Connection refused"
		noTopics = "Must configure one of topics or topics.regex"
	)
	config := map[string]string{"size": "x", "empty": "", "reference": "${file:/later:size}"}
	tests := map[string]struct {
		keys []connect.ValidatedKey
		want []Finding
	}{
		"valid":                     {[]connect.ValidatedKey{validated("size"), {}}, nil},
		"missing":                   {[]connect.ValidatedKey{validated("host", missing)}, []Finding{{"host", missing, true, false}}},
		"empty":                     {[]connect.ValidatedKey{validated("empty", missing)}, []Finding{{"empty", missing, true, false}}},
		"wrong type":                {[]connect.ValidatedKey{validated("size", refused, notInt)}, []Finding{{"size", notInt, true, false}}},
		"database down":             {[]connect.ValidatedKey{validated("size", refused, "so is this")}, []Finding{{"size", refused, false, false}}},
		"a reference may yet exist": {[]connect.ValidatedKey{validated("reference", notInt, missing)}, []Finding{{"reference", notInt, false, false}}},
		"two faults in the same words": {
			[]connect.ValidatedKey{validated("host", required), validated("user", required)}, []Finding{{"host", required, true, false}, {"user", required, true, false}},
		},
		"one fault on two keys": {
			[]connect.ValidatedKey{validated("topics", noTopics), validated("topics.regex", noTopics)}, []Finding{{"topics", noTopics, true, false}},
		},
	}
	for name, test := range tests {
		if got := findings(config, test.keys); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestFindingInAFailedValidation(t *testing.T) {
	config := map[string]string{
		"consumer.override.request.timeout.ms": "5", "producer.override.request.timeout.ms": "soon",
		"consumer.override.check.crcs": "${file:/later:crcs}", "consumer.override.value.deserializer": "Absent",
	}
	for message, want := range map[string]Finding{
		"Invalid value soon for configuration request.timeout.ms: Not a number of type INT":                {Key: "producer.override.request.timeout.ms", Incurable: true},
		"Invalid value Absent for configuration value.deserializer: Class Absent could not be found.":      {Key: "consumer.override.value.deserializer"},
		"Invalid value ${file:/later:crcs} for configuration check.crcs: Expected value to be either true": {Undecided: true},
		"Must configure one of topics or topics.regex":                                                     {Incurable: true},
		"Request timed out": {Undecided: true},
	} {
		got := findingIn(config, &connect.Error{StatusCode: 500, Message: message})
		if want.Message = got.Message; got != want || !strings.HasSuffix(got.Message, message) {
			t.Errorf("%s: got %+v, want %+v", message, got, want)
		}
	}
}
