package reconcile

import (
	"fmt"
	"slices"
	"testing"

	"terraform-provider-kafka-connect/internal/connect"
)

func TestRunState(t *testing.T) {
	for name, test := range map[string]struct {
		live          connect.Connector
		asked, likely connect.State
		possible      string
	}{
		"running":                   {showing(running, running), "", running, "RUNNING"},
		"a task lags the pause":     {showing(paused, running), "", paused, "PAUSED"},
		"a task lags the resume":    {showing(running, paused), "", running, "RUNNING"},
		"stopped":                   {showing(stopped), "", stopped, "STOPPED"},
		"failed may hide a pause":   {showing(failed, running), "", running, "RUNNING PAUSED"},
		"a task hints at the pause": {showing(failed, failed, paused), "", paused, "RUNNING PAUSED"},
		"moving while paused":       {showing(unassigned, paused), "", paused, "RUNNING PAUSED STOPPED"},
		"restarting":                {showing(restarting), "", running, "RUNNING PAUSED STOPPED"},
		"no status":                 {unstarted(), "", running, "RUNNING PAUSED STOPPED"},
		"just asked":                {showing(running, running), stopped, stopped, "STOPPED"},
	} {
		state := RunStateOf(test.live, test.asked)
		possible := slices.DeleteFunc([]connect.State{running, paused, stopped}, state.Excludes)
		expect(t, name, fmt.Sprint(state.Likely, possible, state.Known), fmt.Sprintf("%s[%s] %t", test.likely, test.possible, len(possible) == 1))
	}
}
