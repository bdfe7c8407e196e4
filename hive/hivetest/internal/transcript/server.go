package transcript

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/beltran/gohive/hiveserver"
)

// Config says where a Server's answers come from.
type Config struct {
	Path, Version string
	// Real is the host:port of the server that answers. Without one, the transcript does.
	Real string
	// Record writes Real's answers to Path. Otherwise the transcript must hold each statement, with the same outcome.
	Record bool
	// Directories holds, by placeholder, those that differ from run to run.
	Directories map[string]string
	// Anonymize takes out of a text what else tells of the machine.
	Anonymize func(string) string
}

// Server speaks HiveServer2's protocol on loopback.
type Server struct {
	Config
	Port int

	t       testing.TB
	lists   map[string]settings // what a fresh session answers to SET and to SET -v
	fresh   map[string]string
	handles sync.Map

	mu        sync.Mutex // also guards the sessions
	exchanges []*exchange
}

// Start starts a server, which stops when the test ends.
func Start(t testing.TB, config Config) (*Server, error) {
	s := &Server{Config: config, t: t, lists: map[string]settings{}, fresh: map[string]string{}}
	err := s.readLists(filepath.Join(filepath.Dir(s.Path), "settings.json.gz"))
	if err == nil && !s.Record {
		s.exchanges, err = read(s.Path)
	}
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s.Port = listener.Addr().(*net.TCPAddr).Port
	var serving sync.WaitGroup
	ctx, stop := context.WithCancel(context.Background())
	serving.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			serving.Go(func() { s.serve(ctx, conn) })
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		stop()
		if serving.Wait(); s.Record && !t.Skipped() {
			s.save()
		}
	})
	return s, nil
}

// readLists reads the settings that the transcripts of one directory share. The first recording writes them.
func (s *Server) readLists(path string) error {
	lists, err := read(path)
	if errors.Is(err, fs.ErrNotExist) && s.Record {
		u, failed := dial(s.t.Context(), s.Real, "hive", hiveserver.NewTOpenSessionReq())
		if failed != nil {
			return failed
		}
		defer u.close()
		for _, sql := range []string{"SET", "SET -v"} {
			a, err := u.ask(s.t.Context(), hiveserver.TExecuteStatementReq{Statement: sql})
			if err != nil {
				return err
			}
			a.Columns[0] = settingsIn(a.edited(s.scrub).edited(s.Anonymize).Columns[0]).lines()
			lists = append(lists, &exchange{question: question{SQL: sql}, Answers: []answer{a}})
		}
		err = write(path, lists)
	}
	for _, list := range lists {
		s.lists[list.SQL] = settingsIn(list.Answers[0].Columns[0])
	}
	for _, line := range s.lists["SET -v"].lines() {
		key, value, _ := strings.Cut(line, "=")
		s.fresh[nameOf(key)] = value
	}
	return err
}

func (s *Server) save() {
	for _, e := range s.exchanges {
		for n := len(e.Answers); n > 1 && reflect.DeepEqual(e.Answers[n-1], e.Answers[n-2]); n-- {
			e.Answers = e.Answers[:n-1]
		}
	}
	if err := write(s.Path, s.exchanges); err != nil {
		s.t.Error(err)
	}
}

func (s *Server) scrub(text string) string {
	for placeholder, directory := range s.Directories {
		text = strings.ReplaceAll(text, directory, placeholder)
	}
	return text
}

func (s *Server) expand(text string) string {
	for placeholder, directory := range s.Directories {
		text = strings.ReplaceAll(text, placeholder, directory)
	}
	return text
}

// Observe returns a text that is seen on the real server by other means than a statement.
func (s *Server) Observe(what string, see func() string) string {
	a, _ := s.answer(question{SQL: "-- " + what}, func() (answer, error) { return answer{Log: []string{see()}}, nil })
	return strings.Join(a.Log, "")
}

func (s *Server) answer(q question, ask func() (answer, error)) (live answer, err error) {
	if s.Real != "" {
		if live, err = ask(); err != nil {
			return live, err
		}
	}
	q = question{s.scrub(q.SQL), s.scrub(q.State)}
	s.mu.Lock()
	defer s.mu.Unlock()
	at, list := slices.IndexFunc(s.exchanges, func(e *exchange) bool { return e.question == q }), s.lists[q.SQL]
	if s.Record {
		if at < 0 {
			at, s.exchanges = len(s.exchanges), append(s.exchanges, &exchange{question: q})
		}
		kept := live.edited(s.scrub).edited(s.Anonymize)
		if list != nil && kept.ok() {
			kept.Columns[0] = list.changesTo(kept.Columns[0])
		}
		s.exchanges[at].Answers = append(s.exchanges[at].Answers, kept)
	}
	if at < 0 {
		return live, s.complain("lacks", q)
	}
	e := s.exchanges[at]
	recorded := e.Answers[min(e.asked, len(e.Answers)-1)]
	if e.asked++; s.Real != "" && !s.Record {
		if live.ok() != recorded.ok() {
			return live, s.complain("has another outcome than the server's for", q)
		}
		return live, nil
	}
	if list != nil && recorded.ok() {
		recorded.Columns = [][]string{list.after(recorded.Columns[0])}
	}
	return recorded.edited(s.expand), nil
}

func (s *Server) complain(fault string, q question) error {
	text := fmt.Sprintf("%s %s\n\t%s\nunder\n\t%s\n", s.Path, fault, q.SQL, q.State)
	for _, e := range s.exchanges {
		if e.SQL == q.SQL && e.State != q.State {
			text += "It has that statement under\n\t" + e.State + "\n"
		}
	}
	s.t.Errorf("%sIf the change is meant, record it again: HIVESET_TEST_RECORD=1 HIVESET_TEST_HIVE=%.1s go test -run '^%s$'",
		text, s.Version, strings.TrimSuffix(filepath.Base(s.Path), ".json.gz"))
	return errors.New("the statement is not in the transcript")
}
