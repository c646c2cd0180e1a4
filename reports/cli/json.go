package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"
)

const jsonFlag = "json"

// wantsJSON reports whether --json was given.
func wantsJSON(cmd *cobra.Command) bool {
	return cmd.Flag(jsonFlag).Value.String() == "true"
}

// printJSON writes each record to standard output as one line of JSON.
func printJSON[Record any](cmd *cobra.Command, records ...Record) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	for _, record := range records {
		if err := encoder.Encode(record); err != nil {
			return err
		}
	}
	return nil
}
