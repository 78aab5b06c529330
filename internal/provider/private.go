package provider

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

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

// rawPrivate is private state as the framework encodes it.
type rawPrivate map[string][]byte

func privateOf(encoded []byte, diags *diag.Diagnostics) rawPrivate {
	private := rawPrivate{}
	// What another provider has left is of no use, and in a form of its own.
	if bytes.Contains(encoded, []byte(privateKey)) {
		if err := json.Unmarshal(encoded, &private); err != nil {
			diags.AddError("Cannot read private state", sentence(err.Error()))
		}
	}
	return private
}

func (p rawPrivate) GetKey(_ context.Context, key string) ([]byte, diag.Diagnostics) {
	return p[key], nil
}

func (p rawPrivate) SetKey(_ context.Context, key string, value []byte) diag.Diagnostics {
	if p[key] = value; len(value) == 0 {
		delete(p, key)
	}
	return nil
}
