package benchname

import "testing"

func TestValues(t *testing.T) {
	for stem, want := range map[string]Values{
		"Mine/Retrieve/model=gbnn:gamma=2,rule=sum-of-sum/impl=trie/set=uniform/A=256/n=8/m=100/q=erase4": {
			Model: "gbnn:gamma=2,rule=sum-of-sum", Impl: "trie", Set: "uniform", Alphabet: "256", Length: "8", Count: "100", Query: "erase4",
		},
		"Get/impl=avx-512": {Impl: "avx-512"},
		"Get/m=1/m=2/sum=": {Count: "1"},
		"Get//n/":          {},
		"":                 {},
	} {
		if n := Parse(stem); n.Values() != want || n.String() != stem {
			t.Errorf("%q reads as %q, with %+v", stem, n, n.Values())
		}
	}
}

func TestReplaceLeavesItsReceiver(t *testing.T) {
	n := Parse("Get/sum=1/m=2/q=a")
	if got := n.Replace("m").Replace("q", "b", "c").Replace("absent", "d"); got.String() != "Get/sum=1/b/c" || n[2] != "m=2" {
		t.Errorf("got %q from %q", got, n)
	}
}

func TestSplitProcs(t *testing.T) {
	for name, want := range map[string][2]string{"Get-8": {"Get", "8"}, "Get/avx-512-2": {"Get/avx-512", "2"}, "Get/a-b": {"Get/a-b", "1"}} {
		if stem, suffix := SplitProcs(name); stem != want[0] || Procs(suffix) != want[1] {
			t.Errorf("%s is %q and %q", name, stem, suffix)
		}
	}
}

func TestParentAndPattern(t *testing.T) {
	if parent, ok := Parent("Get/a/n-1"); parent != "Get/a" || !ok {
		t.Errorf("the parent is %q, %v", parent, ok)
	}
	if parent, ok := Parent("Get"); ok {
		t.Errorf("a function has the parent %q", parent)
	}
	if got, want := Pattern("Get/a+b/n-1"), `^BenchmarkGet$/^a\+b$/^n-1$`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
