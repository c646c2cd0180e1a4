package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/mlam/mlam/fixtures"
	"github.com/mlam/mlam/impls"
	"github.com/mlam/mlam/reports/eval"
	"github.com/mlam/mlam/reports/internal/recall"
	"github.com/mlam/mlam/reports/internal/shared/footprint"
)

// randomSweeps gives base each kind of set and each shape.
func (f *experimentFlags) randomSweeps(cmd *cobra.Command, base eval.Sweep) (sweeps []eval.Sweep, err error) {
	if f.words.saysHowToRead() {
		return nil, errors.New("the flags that say how to read a file need --words")
	}
	names, alphabets := f.kinds, f.alphabets
	if names == nil {
		names, err = []string{eval.Uniform}, requireFlags(cmd, "alphabet")
	}
	if alphabets == nil {
		alphabets = numberList{2}
	}
	if err := cmp.Or(err, requireFlags(cmd, "length")); err != nil {
		return nil, err
	}
	for _, name := range names {
		base.Kind, err = fixtures.ParseSetKind(name)
		if err != nil {
			return nil, err
		}
		for _, alphabet := range alphabets {
			for _, length := range f.lengths {
				base.Shape = impls.Shape{Alphabet: alphabet, Length: length}
				sweeps = append(sweeps, base)
			}
		}
	}
	return sweeps, nil
}

// sweepsOfFile gives base the words of each length.
func (f *experimentFlags) sweepsOfFile(cmd *cobra.Command, base eval.Sweep, whole bool) (sweeps []eval.Sweep, err error) {
	if f.alphabets != nil || f.kinds != nil {
		return nil, errors.New("--alphabet and --set describe random words, so they cannot go with --words")
	}
	var memories []footprint.Memory
	if whole && f.exec.commands == nil { // nobody knows beforehand what a program can hold
		for _, c := range base.Contenders {
			memories = append(memories, recall.Options{Model: c.Model, Impl: c.Impl}.Memories()...)
		}
	}
	data, err := f.words.open(cmd, int64(f.memory), memories...)
	if err != nil {
		return nil, err
	}
	lengths := f.lengths
	if lengths == nil {
		lengths = data.Lengths()
		if len(lengths) > 1 {
			return nil, fmt.Errorf("%s has words of several lengths: choose one of %v with --length", f.words.path, lengths)
		}
	}
	if image, ok := data.ImageShape(); ok {
		for i, channel := range base.Channels {
			base.Channels[i] = channel.ForImages(image.Width)
		}
	}
	base.SetName = filepath.ToSlash(f.words.path)
	if _, err := fixtures.ParseSetKind(base.SetName); err == nil {
		base.SetName = "./" + base.SetName // a file, not the random sets
	}
	if shape, areImages := data.ImageShape(); areImages {
		base.ImageWidth = shape.Width
	}
	for _, length := range lengths {
		base.Set, err = data.Set(length)
		if err != nil {
			return nil, err
		}
		sweeps = append(sweeps, base)
	}
	return sweeps, nil
}
