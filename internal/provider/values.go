package provider

import (
	"context"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-kafka-connect/internal/connect"
)

// knownStrings returns a map without its null elements. An unknown one is there, but empty.
func knownStrings(m types.Map) map[string]string {
	elements := m.Elements()
	values := make(map[string]string, len(elements))
	for key, element := range elements {
		if text, ok := element.(types.String); ok && !text.IsNull() {
			values[key] = text.ValueString()
		}
	}
	return values
}

func stringMap(values map[string]string) types.Map {
	elements := make(map[string]attr.Value, len(values))
	for key, value := range values {
		elements[key] = types.StringValue(value)
	}
	return types.MapValueMust(types.StringType, elements)
}

func elementStrings(elements []attr.Value) []string {
	var values []string
	for _, element := range elements {
		if text, ok := element.(types.String); ok && !text.IsNull() && !text.IsUnknown() {
			values = append(values, text.ValueString())
		}
	}
	return values
}

// knownInt is nil for a null or unknown value.
func knownInt(value types.Int64) *int {
	if value.IsNull() || value.IsUnknown() {
		return nil
	}
	return new(int(value.ValueInt64()))
}

func stringSet(values []string) types.Set {
	elements := make([]attr.Value, len(values))
	for i, value := range values {
		elements[i] = types.StringValue(value)
	}
	return types.SetValueMust(types.StringType, elements)
}

// field returns an attribute of an object, or null if the object is null or unknown.
func field[T attr.Value](object types.Object, name string) T {
	value, _ := object.Attributes()[name].(T)
	return value
}

// fullyKnown looks inside collections, where IsUnknown does not.
func fullyKnown(ctx context.Context, values ...attr.Value) bool {
	for _, value := range values {
		if raw, err := value.ToTerraformValue(ctx); err != nil || !raw.IsFullyKnown() {
			return false
		}
	}
	return true
}

// nonNil makes a result empty rather than null.
func nonNil[T any](values []T) []T {
	if values == nil {
		return []T{}
	}
	return values
}

// durationOr reads a duration that a validator has passed.
func durationOr(value types.String, fallback time.Duration) time.Duration {
	if parsed, err := time.ParseDuration(value.ValueString()); err == nil {
		return parsed
	}
	return fallback
}

func stateOf(value types.String) connect.State {
	return connect.State(strings.ToUpper(value.ValueString()))
}

func stateText(state connect.State) string { return strings.ToLower(string(state)) }

func now() types.String { return types.StringValue(time.Now().UTC().Format(time.RFC3339)) }
