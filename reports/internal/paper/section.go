package paper

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/mlam/mlam/reports/internal/shared/figure"
	"github.com/mlam/mlam/reports/internal/shared/outdir"
	"github.com/mlam/mlam/reports/internal/shared/table"
)

// A section collects the text and the files of one part.
type section struct {
	ctx context.Context
	Options

	text  strings.Builder
	files []outdir.File

	part, parts   int // its place among those being drawn
	stage, stages int // of a part that takes long
}

// progress reports how much of the present stage is done.
func (s *section) progress(done, total int) {
	const unitsAPart = 1000
	if s.Progress != nil {
		share := (float64(s.stage) + float64(done)/float64(total)) / float64(s.stages)
		s.Progress(int((float64(s.part)+share)*unitsAPart), s.parts*unitsAPart)
	}
}

// A failure carries an error from must up to run. A part's inputs are fixed, so
// little but an interruption can fail, and parts read best without the checks.
type failure struct{ error }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(failure{error: err})
	}
}

func (s *section) run(p part) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	s.say("### %s", p.heading)
	p.write(s)

	var links []string
	for _, file := range s.files {
		if extension := path.Ext(file.Name); extension == ".csv" || extension == ".tex" {
			links = append(links, fmt.Sprintf("[%s](%[1]s)", file.Name))
		}
	}
	command := "mlam reproduce --out paper --only " + p.name
	if s.Seed != 0 {
		command += fmt.Sprint(" --seed ", s.Seed)
	}
	s.say("Data: %s. Redraw: `%s`", strings.Join(links, ", "), command)
	return s.ctx.Err()
}

// say adds a paragraph of Markdown.
func (s *section) say(format string, args ...any) {
	s.text.WriteString("\n" + strings.TrimSpace(fmt.Sprintf(format, args...)) + "\n")
}

func (s *section) data(name, csv string) {
	s.files = append(s.files, outdir.File{Name: name + ".csv", Data: []byte(csv)})
}

func (s *section) image(name string, d figure.Drawing) {
	name += "." + string(s.format())
	s.files = append(s.files, outdir.File{Name: name, Data: d.Render(s.format())})
	s.say("%s", s.format().Markdown(d.Title, name))
}

func (s *section) table(name string, t *table.Table) {
	s.say("%s", t.Markdown())
	s.data(name, t.CSV())
	s.files = append(s.files, outdir.File{Name: name + ".tex", Data: []byte(t.LaTeX())})
}

func (s *section) plot(name string, p figure.Plot) {
	s.image(name, p.Drawing())
	points := table.New("series", p.X.Label, p.Y.Label, "low", "high")
	for _, series := range p.Series {
		for _, at := range series.Points {
			cells := []string{cmp.Or(series.Name, series.Group, series.Model), digits(at.X), digits(at.Y)}
			if at.Low < at.High {
				cells = append(cells, digits(at.Low), digits(at.High))
			}
			points.Add(cells...)
		}
	}
	s.data(name, points.CSV())
}

// sheet draws binary pictures.
func (s *section) sheet(name, title string, width int, rows ...[]figure.Picture) {
	sheet := figure.Sheet{Title: title, Shape: binary(len(rows[0][0].Word)), Width: width}
	pictures := table.New("row", "caption", "pixels")
	for i, row := range rows {
		sheet.Rows = append(sheet.Rows, figure.SheetRow{Pictures: row})
		for _, picture := range row {
			pixels := make([]byte, len(picture.Word))
			for j, symbol := range picture.Word {
				pixels[j] = ".#"[symbol]
			}
			pictures.Add(strconv.Itoa(i+1), picture.Caption, string(pixels))
		}
	}
	s.image(name, sheet.Drawing())
	s.data(name, pictures.CSV())
}

func digits(x float64) string { return strconv.FormatFloat(x, 'g', 8, 64) }

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
