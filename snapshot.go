package porcini

import (
	"context"
	"errors"
	"maps"

	"github.com/porcini-vm/porcini/internal/vm"
	"github.com/porcini-vm/porcini/lang"
)

// A Snapshot is a frozen [Context]: its heap, globals, modules, suspended coroutines, profiles and machine code.
// It never changes, any number of goroutines may use it, and it needs no closing.
//
//rootcheck:safe the objects of an image never move
type Snapshot struct {
	engine    *Engine
	config    config
	languages languageSet
	image     *vm.Image
	// loaded has a function of each source that the context kept hot.
	loaded map[*lang.Root]lang.Value
}

// Snapshot freezes c, which goes on as before. The finalizers of its garbage run first, for at most [CloseTimeout].
// The error names what cannot be frozen, such as an open file, by its path from a global.
func (c *Context) Snapshot() (*Snapshot, error) {
	s := &Snapshot{engine: c.engine, config: c.config, loaded: map[*lang.Root]lang.Value{}}
	tools := &s.config.vm.Tools
	*tools = vm.Tools{TraceOutput: tools.TraceOutput, Traces: tools.Traces}
	err := c.freeze(func(t *vm.Thread) (err error) {
		if s.image, err = vm.Freeze(t); err != nil {
			return err
		}
		if s.languages = c.languages; c.origin != nil {
			maps.Copy(s.loaded, c.origin.loaded)
		}
		for root, pin := range c.loaded {
			if pin != nil {
				s.loaded[root] = pin.Get(t)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

// freeze calls copyOut with the thread of c, which is idle and has finalized its garbage.
func (c *Context) freeze(copyOut func(t *vm.Thread) error) error {
	var v visit
	if err := c.acquireIdle(&v, "freeze"); err != nil {
		return err
	}
	defer c.release(&v)
	if err := c.runHeld(context.Background(), vm.FindGarbage); err != nil {
		return err
	}
	if vm.FinalizersWait(c.thread) {
		ctx, cancel := context.WithTimeout(context.Background(), CloseTimeout)
		defer cancel()
		if err := c.runHeld(ctx, vm.FinalizeGarbage); err != nil {
			return err
		}
	}
	return copyOut(c.thread)
}

// runHeld calls body, for a caller that has acquired c.
func (c *Context) runHeld(ctx context.Context, body func(t *lang.Thread)) error {
	return c.run(ctx, &visit{held: true}, nil, func(t *lang.Thread) error {
		body(t)
		return nil
	})
}

// NewContext makes an independent context that starts as the frozen one was. It has that one's options,
// apart from attached tools, and then the given ones. Go functions and values are shared, until [Context.Set] replaces them.
func (s *Snapshot) NewContext(options ...Option) (*Context, error) {
	c := &Context{engine: s.engine, config: s.config, origin: s}
	if err := c.config.apply(options); err != nil {
		return nil, err
	}
	t, err := s.image.NewThread(c.config.vm)
	if err == nil {
		err = c.reopen(s.languages, t)
	}
	if err != nil {
		return nil, stopped(err)
	}
	return c, nil
}

// reopen gives t, which comes from an image, the environment of c, and adopts it. If that fails it closes t.
func (c *Context) reopen(open languageSet, t *vm.Thread) error {
	err := vm.Run(t, func() {
		for _, l := range open.list() {
			l.Reopen(t, c.config.env)
		}
	})
	if err != nil {
		return errors.Join(err, vm.Close(t))
	}
	c.adopt(open, t)
	return nil
}

// Size returns the bytes that count against the memory limit of each new context. They share that memory until they write to it.
func (s *Snapshot) Size() uint64 { return s.image.Size() }
