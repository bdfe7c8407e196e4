package hivetest

import (
	"bytes"
	"crypto/tls"
	"net"
	"sync"
	"testing"
)

// Proxy relays loopback connections to a real server, and breaks them on request.
type Proxy struct {
	target   string
	listener net.Listener
	relays   sync.WaitGroup

	mu       sync.Mutex
	fault    Fault
	strikes  int
	accepted int
	open     map[*relay]bool
	sent     bytes.Buffer
	closed   bool
}

// NewProxy starts a proxy for host:port that relays faithfully until Inject. It stops when the test ends.
func NewProxy(t testing.TB, target string) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", "0"))
	if err != nil {
		t.Fatal(err)
	}
	return serveProxy(t, target, listener)
}

// NewTLSProxy is NewProxy for clients that speak TLS, which ends at the proxy as it does at a load balancer.
func NewTLSProxy(t testing.TB, target string, config *tls.Config) *Proxy {
	t.Helper()
	listener, err := tls.Listen("tcp", net.JoinHostPort("127.0.0.1", "0"), config)
	if err != nil {
		t.Fatal(err)
	}
	return serveProxy(t, target, listener)
}

func serveProxy(t testing.TB, target string, listener net.Listener) *Proxy {
	p := &Proxy{target: target, listener: listener, open: map[*relay]bool{}}
	p.relays.Go(p.accept)
	t.Cleanup(p.Close)
	return p
}

// Addr returns host:port.
func (p *Proxy) Addr() string { return p.listener.Addr().String() }

// URL returns the JDBC URL of a database behind the proxy.
func (p *Proxy) URL(db string) string { return "jdbc:hive2://" + p.Addr() + "/" + db }

// Inject sets the fault for open and future connections, each of which meets it on its own. Fault{} ends it.
func (p *Proxy) Inject(fault Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.fault = fault
	for r := range p.open {
		r.trigger = newTrigger(fault)
	}
}

// Strikes returns how many connections a fault has broken.
func (p *Proxy) Strikes() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.strikes
}

// Connections returns how many connections clients have made, and how many are still open.
func (p *Proxy) Connections() (made, open int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.accepted, len(p.open)
}

// Sent returns all that clients have sent. Without TLS or auth-conf, statements and
// the names of Thrift calls, such as CloseSession, can be read in it.
func (p *Proxy) Sent() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.sent.String()
}

// Close cuts every connection and refuses new ones.
func (p *Proxy) Close() {
	_ = p.listener.Close()
	p.mu.Lock()
	p.closed = true
	for r := range p.open {
		r.close()
	}
	p.mu.Unlock()
	p.relays.Wait()
}

func (p *Proxy) accept() {
	for {
		client, err := p.listener.Accept()
		if err != nil {
			return
		}
		server, err := net.Dial("tcp", p.target)
		if err != nil {
			_ = client.Close()
			continue
		}
		r := &relay{proxy: p, client: client, server: server}
		p.mu.Lock()
		r.trigger = newTrigger(p.fault)
		p.accepted++
		p.open[r] = true
		if p.closed {
			r.close()
		}
		p.mu.Unlock()
		p.relays.Go(r.requests)
		p.relays.Go(r.replies)
	}
}

// relay is one connection through the proxy.
type relay struct {
	proxy          *Proxy
	client, server net.Conn
	trigger        *trigger // guarded by the proxy's mutex
}

const relayBufferBytes = 32 << 10

func (r *relay) close() {
	_ = r.client.Close()
	_ = r.server.Close()
}

func (r *relay) requests() {
	p, buffer := r.proxy, make([]byte, relayBufferBytes)
	for {
		n, err := r.client.Read(buffer)
		p.mu.Lock()
		p.sent.Write(buffer[:n])
		r.trigger.noteRequest(buffer[:n])
		if err != nil {
			delete(p.open, r)
		}
		p.mu.Unlock()
		if err != nil {
			r.close()
			return
		}
		_, _ = r.server.Write(buffer[:n]) // If the server has gone, replies learns of it.
	}
}

func (r *relay) replies() {
	p, buffer := r.proxy, make([]byte, relayBufferBytes)
	for {
		n, err := r.server.Read(buffer)
		if err != nil {
			r.close()
			return
		}
		p.mu.Lock()
		passed, effect := r.trigger.filterReply(buffer[:n])
		if effect != 0 {
			p.strikes++
		}
		p.mu.Unlock()
		_, _ = r.client.Write(passed) // If the client has gone, requests learns of it.
		switch effect {
		case Cut:
			r.close()
		case Garbage:
			_, _ = r.client.Write([]byte(garbage))
		case Silence:
		default:
			continue
		}
		return
	}
}

// Effect is what a Fault does to a connection.
type Effect int

// The effects. Under Silence and Garbage the connection stays open, and requests still reach the server.
const (
	Cut     Effect = iota + 1 // close the connection
	Silence                   // relay no more replies
	Garbage                   // send text that is not Thrift, and then nothing
)

const garbage = "SSH-2.0-OpenSSH_9.2p1 this is not a HiveServer2\r\n"

// Fault breaks the replies on a connection, once its conditions are met in the order of the fields.
// With none set, it strikes the first reply.
//
//	Fault{Request: "dfs -ls", Reply: "part-0007", Effect: Cut} // in the middle of a listing
//	Fault{Request: "EXPLAIN", Effect: Silence}                 // a plan that never comes
type Fault struct {
	Request string // the client has sent this text
	Reply   string // the server has sent this text, which is still relayed
	Bytes   int    // this many more bytes have been relayed
	Effect  Effect
}

// trigger follows one connection's progress towards a fault.
type trigger struct {
	request, reply seeker
	bytes          int
	effect         Effect
}

func newTrigger(f Fault) *trigger {
	return &trigger{request: seeker{wanted: []byte(f.Request)}, reply: seeker{wanted: []byte(f.Reply)}, bytes: f.Bytes, effect: f.Effect}
}

func (t *trigger) noteRequest(chunk []byte) { t.request.seek(chunk) }

// filterReply returns the part of a chunk that the client gets, and the effect that follows it, if any.
func (t *trigger) filterReply(chunk []byte) ([]byte, Effect) {
	if t.effect == 0 || !t.request.found() {
		return chunk, 0
	}
	start := t.reply.seek(chunk)
	if rest := len(chunk) - start; !t.reply.found() || rest < t.bytes {
		t.bytes -= rest
		return chunk, 0
	}
	return chunk[:start+t.bytes], t.effect
}

// seeker finds a text in a stream that comes in chunks.
type seeker struct{ wanted, tail []byte }

func (s *seeker) found() bool { return len(s.wanted) == 0 }

// seek returns how much of the chunk goes by before the text is complete.
func (s *seeker) seek(chunk []byte) int {
	if s.found() {
		return 0
	}
	s.tail = append(s.tail, chunk...)
	_, after, found := bytes.Cut(s.tail, s.wanted)
	if found {
		s.wanted = nil
	} else {
		s.tail = s.tail[max(0, len(s.tail)-len(s.wanted)):]
	}
	return len(chunk) - len(after)
}
