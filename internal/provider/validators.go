package provider

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-kafka-connect/internal/connect"
)

var (
	validName        = []validator.String{stringCheck{"connector name", connect.CheckName}}
	validDuration    = []validator.String{stringCheck{"duration", checkDuration}}
	validRegexp      = []validator.String{stringCheck{"regular expression", checkRegexp}}
	validKeyPatterns = []validator.Set{setvalidator.ValueStringsAre(stringCheck{"key or prefix", checkKeyPattern})}
	validCount       = []validator.Int64{int64validator.AtLeast(0)}
	validType        = []validator.String{stringvalidator.OneOf(connect.TypeSink, connect.TypeSource)}

	validOnUnhealthy = []validator.String{stringCheck{"on_unhealthy", checkOnUnhealthy}}
	validRunState    = []validator.String{stringvalidator.OneOfCaseInsensitive("running", "paused", "stopped")}
	validAnyState    = []validator.String{stringvalidator.OneOfCaseInsensitive("running", "paused", "stopped", "failed", "restarting", "unassigned")}
)

// stringCheck makes a validator of a function.
type stringCheck struct {
	noun  string
	check func(string) error
}

func (v stringCheck) Description(context.Context) string { return "must be a valid " + v.noun }

func (v stringCheck) MarkdownDescription(ctx context.Context) string { return v.Description(ctx) }

func (v stringCheck) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if req.ConfigValue.IsNull() || req.ConfigValue.IsUnknown() {
		return
	}
	if err := v.check(req.ConfigValue.ValueString()); err != nil {
		resp.Diagnostics.AddAttributeError(req.Path, "Invalid "+v.noun, sentence(err.Error()))
	}
}

func checkDuration(text string) error {
	if d, err := time.ParseDuration(text); err != nil || d < 0 {
		return errors.New(`it must be a duration with a unit, such as "30s" or "5m", and not negative`)
	}
	return nil
}

func checkRegexp(text string) error {
	_, err := regexp.Compile(text)
	return err
}

func checkKeyPattern(text string) error {
	if text == "" || strings.Contains(strings.TrimSuffix(text, "*"), "*") {
		return errors.New(`it must be a key, or a prefix followed by one "*"`)
	}
	return nil
}

func checkOnUnhealthy(text string) error {
	if text != onUnhealthyRollback && text != onUnhealthyKeep {
		return errors.New(`it must be "rollback" or "keep"`)
	}
	return nil
}
