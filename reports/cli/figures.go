package cli

import (
	"github.com/spf13/cobra"

	"github.com/mlam/mlam/reports/internal/shared/figure"
)

func addFiguresFlag(cmd *cobra.Command, format *figure.Format) {
	*format = figure.SVG
	cmd.Flags().Var(format, "figures", "the format of the figures under --out: svg, pdf or png")
}
