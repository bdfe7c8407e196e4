package catalog

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/hiveset/hiveset/hive/hs2"
)

const parallelCompilation = "hive.driver.parallel.compilation"

// turns lets sibling catalogs work one at a time, and wait for the server side by side.
type turns struct {
	mu sync.Mutex
	// claimed holds the questions that are with the server, and answered is signalled when one comes back.
	claimed  map[string]bool
	answered *sync.Cond
	// dfs is held for a dfs command, since the server would mix the output of two.
	dfs sync.Mutex
	// explain is held for an EXPLAIN where the server compiles one statement at a time. Another
	// user's statement then waits for one plan of ours at most, however many sessions we have.
	explain sync.Mutex
}

func newTurns() *turns {
	t := &turns{claimed: map[string]bool{}}
	t.answered = sync.NewCond(&t.mu)
	return t
}

// Sibling returns a catalog that asks over another connection to the same
// server, and shares what is learnt with c.
// Siblings may work side by side, each inside [Catalog.InTurn].
func (c *Catalog) Sibling(ctx context.Context, connection *hs2.Session) (*Catalog, error) {
	s, err := openSession(ctx, connection, c.options)
	if err == nil {
		_, err = s.quieten(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the server's settings: %w", err)
	}
	c.session.turns.mu.Lock()
	defer c.session.turns.mu.Unlock()
	s.turns, s.guessed = c.session.turns, c.session.guessed
	sibling := newCatalog(c.known, s, c.options)
	sibling.Tables.names, sibling.Tables.untotalled = c.Tables.names, c.Tables.untotalled
	sibling.Statistics.figures, sibling.Plans.later = c.Statistics.figures, c.Plans.later
	sibling.Settings.discovered = c.Settings.discovered
	return sibling, nil
}

// InTurn runs work, which may use the catalog and the facts that it has given.
// A sibling's work goes on only while this one waits for the server.
func (c *Catalog) InTurn(work func()) {
	if c.session == nil {
		work()
		return
	}
	s := c.session
	s.turns.mu.Lock()
	defer s.turns.mu.Unlock()
	s.hasTurn = true
	defer func() { s.hasTurn = false }()
	work()
}

// yield gives up the turn for the time of a statement. So what reads the
// statement's rows must touch nothing that siblings share.
func (s *session) yield(sql string) (resume func()) {
	if !s.hasTurn {
		return func() {}
	}
	s.turns.mu.Unlock()
	var alone *sync.Mutex
	switch verb, _, _ := strings.Cut(sql, " "); {
	case verb == "dfs":
		alone = &s.turns.dfs
	case verb == "EXPLAIN" && !strings.EqualFold(s.fresh[parallelCompilation], "true"):
		alone = &s.turns.explain
	default:
		return s.turns.mu.Lock
	}
	alone.Lock()
	return func() {
		alone.Unlock()
		s.turns.mu.Lock()
	}
}

// claim waits while a sibling asks the same question, and makes siblings wait
// until release. A question is a key of one map of answers.
func (a asker) claim(answers any, key string) (release func()) {
	if a.session == nil || !a.session.hasTurn {
		return func() {}
	}
	t, question := a.session.turns, fmt.Sprintf("%p %s", answers, key)
	for t.claimed[question] {
		t.answered.Wait()
	}
	t.claimed[question] = true
	return func() {
		delete(t.claimed, question)
		t.answered.Broadcast()
	}
}
