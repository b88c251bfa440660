package porcini

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/porcini-vm/porcini/internal/goroutine"
	"github.com/porcini-vm/porcini/internal/vm"
	"github.com/porcini-vm/porcini/lang"
	"github.com/porcini-vm/porcini/lang/hostvalue"
)

// A Context is one guest's heap and globals. It opens each language when it first evaluates a source of that.
//
// It serves one goroutine at a time, and gives any other [ErrConcurrentUse]. It may move between
// goroutines, and a host function may use it on the goroutine that called it. Contexts run in parallel.
//
//rootcheck:safe args is filled anew for each call
type Context struct {
	// owner is the goroutine of the call in progress. All other fields but closed belong to that.
	owner  goroutine.Owner
	closed atomic.Bool

	engine    *Engine
	config    config
	languages languageSet
	thread    *vm.Thread
	bridge    hostvalue.Bridge
	// early has what was Set while the language was not known.
	early []binding
	// loaded has the roots that were evaluated lately, and a function of each that was so more than once.
	// Many contexts evaluate only one, which is in first.
	loaded map[*lang.Root]*vm.Pin
	first  *lang.Root
	origin *Snapshot // that it was made from, or nil
	lease  lease
	built  bool // OpenBuilt has made it

	atThrow func(exception lang.Value) lang.Value // describe, bound once
	fault   *Error                                // what that has made of the exception in flight
	// rethrown is the error whose exception a host function has last passed on.
	rethrown *Error
	args     []lang.Value // see importAll

	// skipsFinalizers says that Close runs no guest code.
	skipsFinalizers bool
	lastStats       Stats
}

type binding struct {
	name  string
	value any
}

// maxLoaded bounds the sources that a context keeps hot.
const maxLoaded = 256

// CloseTimeout is how long [Context.Close] lets the guest's finalizers run.
const CloseTimeout = 250 * time.Millisecond

// Stats counts the collections, compilations and deoptimizations of a context.
type Stats = vm.Stats

// adopt makes t the thread of c.
func (c *Context) adopt(open languageSet, t *vm.Thread) {
	c.languages, c.thread, c.atThrow = open, t, c.describe
	c.bridge.Attach(t, (*embedder)(c))
	for _, l := range c.languages.list() {
		c.bridge.Admit(l)
	}
}

// open gives c a thread that has l. A nil l stands for the program's only language.
func (c *Context) open(l Language) error {
	if l == nil && len(languages) == 1 {
		l = languages[0]
	}
	switch {
	case c.closed.Load():
		return ErrClosed
	case c.thread != nil:
		return c.use(l)
	case l == nil:
		return errNoLanguage
	}
	if err := c.start(l); err != nil {
		return stopped(err)
	}
	return nil
}

// Eval runs source with the given arguments, and returns its first result. The context is usable after any error.
func (c *Context) Eval(ctx context.Context, source Source, args ...any) (Value, error) {
	return c.withSource(ctx, source, func(t *lang.Thread, function lang.Value) (lang.Value, error) {
		values, err := c.importAll(source.Language, args)
		if err != nil {
			return lang.Nil(), err
		}
		return t.First(source.Language.Run(t, source, function, values)), nil
	})
}

// Load returns source as a function, without running it.
func (c *Context) Load(ctx context.Context, source Source) (Value, error) {
	return c.withSource(ctx, source, func(_ *lang.Thread, function lang.Value) (lang.Value, error) { return function, nil })
}

func (c *Context) withSource(ctx context.Context, source Source, body func(t *lang.Thread, function lang.Value) (lang.Value, error)) (result Value, err error) {
	if source.Language == nil {
		return Value{}, errors.New("the source has no language")
	}
	compiling := false
	err = c.run(ctx, &visit{}, source.Language, func(t *lang.Thread) error {
		if err := c.bindEarly(); err != nil {
			return err
		}
		compiling = true
		root, err := c.engine.rootOf(t, source)
		if compiling = false; err != nil {
			return err
		}
		v, err := body(t, c.load(source.Language, root))
		result = c.wrapFrom(source.Language, v)
		return err
	})
	if compiling && errors.Is(err, ErrMemoryLimit) {
		err = &Error{Kind: Limit, Message: fmt.Sprintf("%s: %v while compiling", source.Name, err), File: source.Name, Err: ErrMemoryLimit}
	}
	return result, err
}

// load makes a function of root. From the second on they share their profiles and machine code.
func (c *Context) load(l Language, root *lang.Root) lang.Value {
	pin, seen := c.loaded[root]
	if pin != nil {
		return l.Load(c.thread, root, pin.Get(c.thread))
	}
	if c.origin != nil {
		if earlier, ok := c.origin.loaded[root]; ok {
			return l.Load(c.thread, root, earlier)
		}
	}
	function := l.Load(c.thread, root, lang.Nil())
	if c.first == nil {
		c.first = root
		return function
	}
	if seen || root == c.first {
		pin = vm.NewPin(c.thread, function)
	}
	if c.loaded == nil || !seen && len(c.loaded) == maxLoaded {
		c.loaded = map[*lang.Root]*vm.Pin{}
	}
	c.loaded[root] = pin
	return function
}

// Set makes x, which is any Go value or a [Value], the global variable with the given name in each language.
func (c *Context) Set(name string, x any) error {
	var v visit
	if err := c.acquire(&v); err != nil {
		return err
	}
	waits := c.thread == nil && len(languages) != 1 && !c.closed.Load()
	if waits {
		c.early = append(c.early, binding{name, x})
	}
	if c.release(&v); waits {
		return nil
	}
	return c.do(nil, func(*lang.Thread) error { return c.bind(name, x) }) //nolint:staticcheck // see do
}

func (c *Context) bind(name string, x any) error {
	v, err := c.importOne(c.languages.latest, x)
	if err != nil {
		return fmt.Errorf("global %s: %w", name, err)
	}
	c.setGlobal(name, v)
	return nil
}

func (c *Context) bindEarly() (err error) {
	for _, b := range c.early {
		err = errors.Join(err, c.bind(b.name, b.value))
	}
	c.early = nil
	return err
}

// Get returns the global variable with the given name, which is nil if there is none.
// It looks in the language of the latest source, and then in the others.
func (c *Context) Get(name string) (v Value, err error) {
	err = c.do(nil, func(*lang.Thread) error { //nolint:staticcheck // see do
		v = c.global(name)
		return nil
	})
	return v, err
}

// Stats returns what c has done so far. While another goroutine is using c, it returns nothing.
func (c *Context) Stats() Stats {
	var v visit
	if c.acquire(&v) != nil {
		return Stats{}
	}
	defer c.release(&v)
	if c.thread == nil {
		return c.lastStats
	}
	return vm.StatsOf(c.thread)
}

// Close runs the guest's finalizers for at most [CloseTimeout], closes its files and frees its memory.
// A second Close does nothing. A context that is never closed is freed once it and its values are unreachable.
func (c *Context) Close() error { return c.close(context.Background(), CloseTimeout) }

// CloseContext is Close, but the finalizers run until ctx is done.
func (c *Context) CloseContext(ctx context.Context) error { return c.close(ctx, 0) }

// close runs the finalizers under ctx, and for at most timeout unless that is zero.
func (c *Context) close(ctx context.Context, timeout time.Duration) (err error) {
	var v visit
	if err := c.acquireIdle(&v, "close"); err != nil {
		return err
	}
	defer c.release(&v)
	if c.thread != nil {
		err = c.finalize(ctx, timeout)
		c.bridge.Close()
		c.lastStats = vm.StatsOf(c.thread)
		err = cmp.Or(err, vm.Close(c.thread))
	}
	c.closed.Store(true)
	c.lease.end()
	c.thread, c.bridge, c.early, c.loaded, c.first = nil, hostvalue.Bridge{}, nil, nil, nil
	return err
}

// finalize has the language end its work. Ctx bounds only the finalizers: the files are closed even if it is done.
func (c *Context) finalize(ctx context.Context, timeout time.Duration) (err error) {
	if c.skipsFinalizers {
		return nil
	}
	if vm.ForgoCollection(c.thread); vm.HasFinalizers(c.thread) {
		if timeout > 0 {
			var cancel func()
			ctx, cancel = context.WithTimeout(ctx, timeout)
			defer cancel()
		}
		if err = c.run(ctx, &visit{held: true}, nil, c.closeLanguages); err == nil {
			return nil
		}
		vm.DropFinalizers(c.thread)
		vm.ForgoCollection(c.thread)
	}
	return cmp.Or(err, c.run(context.Background(), &visit{held: true}, nil, c.closeLanguages))
}
