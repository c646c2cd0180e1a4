module github.com/mlam/mlam/bench/peers

go 1.26.0

require (
	github.com/RoaringBitmap/roaring/v2 v2.36.0
	github.com/mlam/mlam v0.0.0
	golang.org/x/perf v0.0.0-20260929162123-406019bb8b68
	gonum.org/v1/gonum v0.18.0
)

require (
	codeberg.org/sbinet/npyio v0.14.0 // indirect
	github.com/aclements/go-moremath v0.0.0-20210112150236-f10218a38794 // indirect
	github.com/bits-and-blooms/bitset v1.24.4 // indirect
	github.com/kballard/go-shellquote v0.0.0-20180428030007-95032a82bc51 // indirect
	github.com/mschoch/smat v0.2.0 // indirect
	github.com/nlpodyssey/gopickle v0.3.0 // indirect
	github.com/rivo/uniseg v0.4.7 // indirect
	github.com/spf13/pflag v1.0.9 // indirect
	golang.org/x/image v0.49.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/text v0.45.0 // indirect
)

replace github.com/mlam/mlam => ../..
