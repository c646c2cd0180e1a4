package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mlam/mlam/bench/benchname"
	"github.com/mlam/mlam/reports/internal/shared/figure"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// A growth is a size along which workloads may differ.
type growth struct {
	name, symbol string
	size         func(*workload) float64
	families     func(*workload) []benchname.Name
}

var growths = []growth{
	{name: "words stored", symbol: "m", size: func(w *workload) float64 { return w.count }, families: familiesInCount},
	{name: "word length", symbol: "n", size: func(w *workload) float64 { return w.length }, families: familiesInLength},
}

// growthPlots returns a figure for each size, with a panel for each model that has workloads along it.
func (r *Report) growthPlots() []section {
	var figures []picture
	for _, g := range growths {
		var panels []figure.Plot
		for _, workloads := range r.models() {
			if family := g.longestFamily(workloads); family != nil {
				panels = append(panels, r.growthPlot(g, family))
			}
		}
		title := "Time against " + g.name
		if len(panels) == 1 {
			panels[0].Title = title + ": " + panels[0].Title
			figures = append(figures, picture{Drawing: panels[0].Drawing(), name: title})
		} else if panels != nil {
			figures = append(figures, picture{Drawing: figure.Panels(title, withOneXAxis(panels)...), name: title})
		}
	}
	if figures == nil {
		return nil
	}
	return []section{{Figures: figures}}
}

// withOneXAxis makes the panels span the same sizes.
func withOneXAxis(panels []figure.Plot) []figure.Plot {
	const room = 1.5
	least, most := math.Inf(1), 0.0
	for _, panel := range panels {
		for _, series := range panel.Series {
			least, most = min(least, series.Points[0].X), max(most, series.Points[len(series.Points)-1].X)
		}
	}
	for i := range panels {
		panels[i].X.Min, panels[i].X.Max = least/room, most*room
	}
	return panels
}

// A member is a workload, and the name that it shares with those of other sizes.
type member struct {
	*workload
	family benchname.Name
}

// familiesInCount returns the name that a workload shares with those of other m.
func familiesInCount(w *workload) []benchname.Name { return []benchname.Name{w.name.Replace("m")} }

// familiesInLength returns the names that a workload shares with those of other
// n. As n grows, the damage to a query may stay fixed or keep its share, and m
// may equal n, as in Theorem 6.
func familiesInLength(w *workload) []benchname.Name {
	names := []benchname.Name{w.name.Replace("n")}
	if w.count == w.length {
		names = append(names, names[0].Replace("m", "m=n"))
	}
	kind := strings.TrimRightFunc(w.query, unicode.IsDigit)
	if damaged, _ := strconv.Atoi(w.query[len(kind):]); damaged > 0 {
		names = append(names, names[0].Replace("q", fmt.Sprintf("q=%s %.3g%%", kind, 100*float64(damaged)/w.length)))
	}
	return names
}

// longestFamily returns the most workloads that differ only in size, or nil if no two do. It prefers retrievals.
func (g growth) longestFamily(workloads []*workload) []member {
	var members []member
	for _, w := range workloads {
		if g.size(w) > 0 && w.baseline != nil {
			for _, family := range g.families(w) {
				members = append(members, member{workload: w, family: family})
			}
		}
	}
	families := table.GroupBy(members, func(m member) workloadKey { return m.key(m.family) })
	families = slices.DeleteFunc(families, func(family []member) bool { return len(family) < 2 })
	if len(families) == 0 {
		return nil
	}
	families = preferably(families, func(family []member) bool { return isRetrieval(family[0].workload) })
	return slices.MaxFunc(families, func(a, b []member) int { return len(a) - len(b) })
}

func (r *Report) growthPlot(g growth, family []member) figure.Plot {
	slices.SortFunc(family, func(a, b member) int { return cmp.Compare(g.size(a.workload), g.size(b.workload)) })
	points := map[string][]figure.Point{}
	for _, m := range family {
		for _, e := range m.entries {
			if e.timed() {
				points[e.impl] = append(points[e.impl], e.point(g.size(m.workload)))
			}
		}
	}
	first := family[0]
	return figure.Plot{
		Title: strings.TrimPrefix(first.model+": "+r.subject(first.workload, first.family, retrieveOperation), ": "),
		X:     figure.Axis{Label: g.name + ", " + g.symbol, Log: true}, Y: timeAxis, Series: r.series(figure.Joined, points),
	}
}
