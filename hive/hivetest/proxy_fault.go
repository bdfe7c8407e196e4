package hivetest

import "bytes"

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
