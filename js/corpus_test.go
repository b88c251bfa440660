package js_test

import (
	"testing"

	"github.com/porcini-vm/porcini/guesttest"
	"github.com/porcini-vm/porcini/js"
)

const corpus = "testdata/corpus"

func TestCorpus(t *testing.T) { guesttest.Corpus(t, js.Language, corpus) }

func TestReferencePrintsTheCorpusOutputs(t *testing.T) {
	guesttest.CorpusInReference(t, js.Language, corpus, "node")
}

func TestStepsOfTheCorpus(t *testing.T) {
	for _, s := range guesttest.Enter(t, js.Language, corpus) {
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			guesttest.Steps(t, s.Source)
		})
	}
}

// These scripts use features that the reference may lack.
func TestRecentFeatures(t *testing.T) { guesttest.Corpus(t, js.Language, "testdata/recent") }
