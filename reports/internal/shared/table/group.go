package table

// GroupBy splits rows by a key, in order of first appearance.
func GroupBy[Rows ~[]Row, Row any, Key comparable](rows Rows, key func(Row) Key) (groups []Rows) {
	places := map[Key]int{}
	for _, row := range rows {
		k := key(row)
		if _, seen := places[k]; !seen {
			places[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[k]] = append(groups[places[k]], row)
	}
	return groups
}
