package provider

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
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

func stringOrNull(text string) types.String {
	if text == "" {
		return types.StringNull()
	}
	return types.StringValue(text)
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

// privateKey holds a resource's private state, as one JSON document.
const privateKey = "kafka-connect"

type privateData interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

func loadPrivate[T any](ctx context.Context, data privateData, diags *diag.Diagnostics) T {
	var private T
	text, problems := data.GetKey(ctx, privateKey)
	diags.Append(problems...)
	if len(text) > 0 {
		if err := json.Unmarshal(text, &private); err != nil {
			diags.AddError("Cannot read private state", sentence(err.Error()))
		}
	}
	return private
}

func savePrivate(ctx context.Context, data privateData, private any, diags *diag.Diagnostics) {
	text, err := json.Marshal(private)
	if err != nil {
		diags.AddError("Cannot save private state", sentence(err.Error()))
		return
	}
	if string(text) == "{}" {
		text = nil // removes the key
	}
	diags.Append(data.SetKey(ctx, privateKey, text)...)
}
