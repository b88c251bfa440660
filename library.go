package porcini

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/porcini-vm/porcini/internal/vm"
)

// A library is the image of a context that has only opened its language's library. It
// holds nothing of any option but the flavor, so all engines share it.
type library struct {
	wanted atomic.Bool
	once   sync.Once
	image  *vm.Image // nil if the system has refused one
}

type libraryKey struct {
	language Language
	flavor   vm.Flavor
}

// libraries has a *library for each libraryKey.
var libraries sync.Map

// libraryImage returns what a context with the given config can start from, or nil.
// The first gets none, as a process may never make a second.
func libraryImage(l Language, config *vm.Config) *vm.Image {
	key := libraryKey{l, config.Flavor()}
	if key.flavor.Watched() {
		return nil
	}
	found, ok := libraries.Load(key)
	if !ok {
		found, _ = libraries.LoadOrStore(key, &library{})
	}
	lib := found.(*library)
	if !lib.wanted.Load() && !lib.wanted.Swap(true) {
		return nil
	}
	lib.once.Do(func() {
		plain := vm.Config{MaxMemory: DefaultMemory, MaxSteps: config.MaxSteps, JIT: config.JIT, StressDeopt: config.StressDeopt}
		// Without an image each context opens the library itself, and meets any error again.
		if t, err := openThread(l, plain, Environment{}); err == nil {
			if vm.Run(t, func() { vm.LoadStatics(t, l.Core()) }) == nil {
				lib.image, _ = vm.Freeze(t)
			}
			_ = vm.Close(t)
		}
	})
	return lib.image
}

// start gives c a thread with the library of l open.
func (c *Context) start(l Language) error {
	image := libraryImage(l, &c.config.vm)
	if image == nil || image.Size() > c.config.vm.MaxMemory {
		t, err := openThread(l, c.config.vm, c.config.env)
		if err == nil {
			c.adopt(only(l), t)
		}
		return err
	}
	t, err := image.NewThread(c.config.vm)
	if err != nil {
		return err
	}
	return c.reopen(only(l), t)
}

func openThread(l Language, config vm.Config, env Environment) (*vm.Thread, error) {
	t, err := vm.NewThread(l.Core(), config)
	if err != nil {
		return nil, err
	}
	if err := vm.Run(t, func() { l.Open(t, env) }); err != nil {
		return nil, errors.Join(err, vm.Close(t))
	}
	return t, nil
}
