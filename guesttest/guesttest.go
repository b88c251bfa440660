// Package guesttest tests a language in every way that Porcini can run it.
//
// A corpus is a directory of scripts, each with what it prints beside it: for Lua, NAME.lua and NAME.out.
//
//	func TestCorpus(t *testing.T) { guesttest.Corpus(t, lua.Language, "testdata/corpus") }
//
// [Steps] checks that all modes count the same steps. A [Batch] compares generated programs with another implementation.
// [Expand] makes very deep and very long ones.
package guesttest

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/porcini-vm/porcini"
)

// A Mode is a way to run a program.
type Mode struct {
	Name    string
	Options []porcini.Option
}

// Modes has every way to run a program. All must give the same output.
var Modes = []Mode{
	{"interpreter", []porcini.Option{porcini.JIT(porcini.JITOff)}},
	{"jit", []porcini.Option{porcini.JIT(porcini.JITOn)}},
	{"sync", []porcini.Option{porcini.JIT(porcini.JITSynchronous)}},
	{"eager", []porcini.Option{porcini.JIT(porcini.JITEager)}},
	{"gc", []porcini.Option{porcini.JIT(porcini.JITOff), porcini.StressGC()}},
	{"eager-gc", []porcini.Option{porcini.JIT(porcini.JITEager), porcini.StressGC()}},
	{"eager-deopt", []porcini.Option{porcini.JIT(porcini.JITEager), porcini.StressDeopt()}},
}

// HangTimeout only keeps a program that never ends from hiding the other tests.
const HangTimeout = 5 * time.Minute

// Run returns what source prints, with all grants, until its context is closed.
func (m Mode) Run(t testing.TB, source porcini.Source) (string, error) {
	t.Helper()
	var out strings.Builder
	c, err := porcini.NewContext(append([]porcini.Option{porcini.Stdout(&out), porcini.GrantAll()}, m.Options...)...)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), HangTimeout)
	defer cancel()
	if _, err = c.Eval(ctx, source); err == nil {
		err = c.Wait(ctx)
	}
	if fault, ok := errors.AsType[*porcini.Error](err); ok {
		err = fmt.Errorf("%w\n%s", err, fault.Traceback)
	}
	err = errors.Join(err, c.CloseContext(ctx))
	return out.String(), err
}

// A Script is one of a corpus.
type Script struct {
	// Name is that of its file, without the extension.
	Name   string
	Source porcini.Source
	Want   string
}

// Enter returns the scripts in dir whose extension is the name of l. It makes
// dir the working directory until the test ends, so that messages show bare file names.
func Enter(t *testing.T, l porcini.Language, dir string) []Script {
	t.Helper()
	t.Chdir(dir)
	files, err := filepath.Glob("*." + l.Name())
	if err != nil || len(files) == 0 {
		t.Fatalf("no scripts in %s: %v", dir, err)
	}
	scripts := make([]Script, len(files))
	for i, file := range files {
		name := strings.TrimSuffix(file, filepath.Ext(file))
		scripts[i] = Script{name, porcini.Source{Language: l, Name: file, Code: read(t, file)}, read(t, name+".out")}
	}
	return scripts
}

// Corpus runs each script in dir in each mode, as a subtest.
func Corpus(t *testing.T, l porcini.Language, dir string) {
	t.Helper()
	scripts := Enter(t, l, dir)
	for _, m := range Modes {
		for _, s := range scripts {
			t.Run(m.Name+"/"+s.Name, func(t *testing.T) {
				got, err := m.Run(t, s.Source)
				if err != nil {
					t.Error(err)
				}
				Compare(t, got, s.Want)
			})
		}
	}
}

// CorpusInReference checks that another implementation of l prints what the corpus expects.
func CorpusInReference(t *testing.T, l porcini.Language, dir, program string) {
	t.Helper()
	for _, s := range Enter(t, l, dir) {
		t.Run(s.Name, func(t *testing.T) { Compare(t, Reference(t, program, s.Source.Name), s.Want) })
	}
}

// Reference returns what program prints when it is given args. It skips the test if that is not installed.
func Reference(t testing.TB, program string, args ...string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		t.Skip(program, "is not installed")
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), path, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &stderr)
	}
	return string(out)
}

// Compare reports the Difference of two outputs as an error.
func Compare(t testing.TB, got, want string) {
	t.Helper()
	if d := Difference(got, want); d != "" {
		t.Error(d)
	}
}

// Difference describes the first line in which two outputs differ. It is empty if there is none.
func Difference(got, want string) string {
	if got == want {
		return ""
	}
	const end = "(the end)"
	a, b := append(strings.SplitAfter(got, "\n"), end), append(strings.SplitAfter(want, "\n"), end)
	i := 0
	for a[i] == b[i] {
		i++
	}
	return fmt.Sprintf("line %d of the output:\n got %q\nwant %q", i+1, a[i], b[i])
}
