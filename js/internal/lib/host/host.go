// Package host is what a context has of the world around it.
//
//	host.go     the state that the library keeps in Go, and what a snapshot has of it
//	output.go   the standard streams
//	process.go  the global of a program that has a command line
package host

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/porcini-vm/porcini/js/internal/object"
	"github.com/porcini-vm/porcini/lang"
)

// Options are what the host gives a context. A nil writer discards.
type Options struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Modules, unless nil, is where modules are looked for first.
	Modules fs.FS
}

// State is what the library keeps of a context in Go. All else is on the guest's heap, where limits and snapshots cover it.
type State struct {
	Options
	// Bundle is nil unless the context is that of an executable. Only a Build changes it.
	Bundle *Bundle
	// Build is set while an executable is made.
	Build *Build
	// Awaited counts the promises that Go has yet to settle.
	Awaited int
	// Loop and Loader belong to those packages, which make them anew in a clone.
	Loop, Loader any

	origin  time.Time
	pending []byte // of standard output
	// terminal is 1 or -1 once it is known whether standard output is one.
	terminal int8
}

// A Bundle has the text of files by their paths, and the real path of those that have another.
type Bundle struct{ Files, Links map[string]string }

// A Build is the making of an executable.
type Build struct {
	// Root is the directory that the names in the bundle start from.
	Root string
	// Reads hears of each file that is opened.
	Reads func(path string)
}

// Of returns the state of t.
func Of(t *lang.Thread) *State { return t.State[object.Seat].(*State) }

// Install gives t its state, without any Options.
func Install(t *lang.Thread) { t.State[object.Seat] = &State{origin: time.Now()} }

// Connect gives t its Options, in place of those of the context that it may be a clone of.
func Connect(t *lang.Thread, o Options) {
	Of(t).Options = o
	forgetEnvironment(t)
}

// Elapsed returns how long the context has existed. That of a clone goes on from its snapshot.
func (s *State) Elapsed() time.Duration { return time.Since(s.origin) }

// Origin returns the time at which Elapsed was zero.
func (s *State) Origin() time.Time { return s.origin }

// Frozen is a State in a snapshot.
type Frozen struct {
	elapsed time.Duration
	bundle  *Bundle
}

// Freeze implements lang.Freezer.
func (s *State) Freeze(*lang.Thread) (lang.Frozen, error) {
	if s.Awaited > 0 {
		return nil, errors.New("a promise waits for Go to settle it")
	}
	return &Frozen{s.Elapsed(), s.Bundle}, nil
}

// Thaw implements lang.Frozen.
func (f *Frozen) Thaw(t *lang.Thread) any {
	return &State{origin: t.Opened().Add(-f.elapsed), Bundle: f.bundle}
}

// Transcribe writes or reads f, for a stored image.
func (f *Frozen) Transcribe(c *lang.Codec) {
	if f.bundle == nil {
		f.bundle = &Bundle{map[string]string{}, map[string]string{}}
	}
	lang.TranscribeNumber(c, &f.elapsed)
	for _, table := range []map[string]string{f.bundle.Files, f.bundle.Links} {
		names := slices.Sorted(maps.Keys(table))
		lang.TranscribeEach(c, &names, func(name *string) {
			c.String(name)
			text := table[*name]
			c.String(&text)
			table[*name] = text
		})
	}
}
