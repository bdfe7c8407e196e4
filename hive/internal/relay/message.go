package relay

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/apache/thrift/lib/go/thrift"
)

const (
	// mostMessageBytes is five times the default of hive.server2.thrift.max.message.size.
	mostMessageBytes = 512 << 20
	readBufferBytes  = 64 << 10
	// requestField is where the arguments of every call hold its one request.
	requestField = 1
)

var errMalformed = errors.New("not one whole Thrift message")

// unbound serves Thrift's reads and writes of memory, which take a context and never wait.
var unbound = context.Background()

func protocolOver(transport thrift.TTransport) *thrift.TBinaryProtocol {
	return thrift.NewTBinaryProtocolConf(transport, &thrift.TConfiguration{MaxMessageSize: mostMessageBytes, TBinaryStrictRead: new(true)})
}

// skipper passes over values without keeping them, so that a length field alone takes no memory.
type skipper struct {
	*thrift.TBinaryProtocol
	from *bufio.Reader
}

func newSkipper(r io.Reader, bufferBytes int) skipper {
	from := bufio.NewReaderSize(r, bufferBytes)
	return skipper{protocolOver(&thrift.StreamTransport{Reader: from}), from}
}

func (s skipper) ReadString(ctx context.Context) (string, error) {
	size, err := s.ReadI32(ctx)
	if err == nil {
		_, err = s.from.Discard(int(size))
	}
	return "", err
}

func (s skipper) skip(kind thrift.TType) error { return thrift.SkipDefaultDepth(unbound, s, kind) }

// message passes over a whole message, and returns its head.
func (s skipper) message() (m message, err error) {
	if m.name, _, m.sequence, err = s.ReadMessageBegin(unbound); err == nil {
		err = s.skip(thrift.STRUCT)
	}
	return m, err
}

// ReadReply returns the bytes of the one message that a server sends in answer to a call.
// It needs no knowledge of the call, and does not wait for the stream to end.
func ReadReply(r io.Reader) ([]byte, error) {
	var whole bytes.Buffer
	_, err := newSkipper(io.TeeReader(io.LimitReader(r, mostMessageBytes), &whole), readBufferBytes).message()
	return whole.Bytes(), err
}

// message is a call or a reply, as it came.
type message struct {
	name     string
	sequence int32
	raw      []byte
}

// cursor is a skipper that knows its place in a message.
type cursor struct {
	skipper
	source *bytes.Reader
}

func newCursor(raw []byte) cursor {
	source := bytes.NewReader(raw)
	return cursor{newSkipper(source, min(len(raw), readBufferBytes)), source}
}

func (c cursor) offset() int { return int(c.source.Size()) - c.source.Len() - c.from.Buffered() }

func parse(raw []byte) (message, error) {
	c := newCursor(raw)
	m, err := c.message()
	if m.raw = raw; err != nil || c.offset() != len(raw) {
		return message{}, errMalformed
	}
	return m, nil
}

// decode reads the fields that our stubs know, and reports whether it could.
func (m message) decode(into thrift.TStruct) bool {
	p := protocolOver(&thrift.TMemoryBuffer{Buffer: bytes.NewBuffer(m.raw)})
	_, kind, _, err := p.ReadMessageBegin(unbound)
	return err == nil && kind != thrift.EXCEPTION && into.Read(unbound, p) == nil
}

type writable interface {
	Write(context.Context, thrift.TProtocol) error
}

// written returns what some writes to memory come to. They cannot fail.
func written(write func(p thrift.TProtocol)) []byte {
	buffer := thrift.NewTMemoryBuffer()
	write(protocolOver(buffer))
	return buffer.Bytes()
}

func encode(name string, kind thrift.TMessageType, sequence int32, body writable) []byte {
	return written(func(p thrift.TProtocol) {
		_ = p.WriteMessageBegin(unbound, name, kind, sequence)
		_ = body.Write(unbound, p)
	})
}

// ownCall returns a call that no client has made.
func ownCall(name string, args writable) message {
	return message{name: name, raw: encode(name, thrift.CALL, 0, args)}
}

// answer returns a reply of our own to a call.
func (m message) answer(result writable) []byte {
	return encode(m.name, thrift.REPLY, m.sequence, result)
}

// failure returns the reply that any call, known to us or not, takes for an error.
func (m message) failure(cause error) []byte {
	return encode(m.name, thrift.EXCEPTION, m.sequence, thrift.NewTApplicationException(thrift.INTERNAL_ERROR, "hiveset: "+cause.Error()))
}

// The fields of TOpenSessionReq, TExecuteStatementReq and the requests about an operation that are ever changed.
const (
	userField, passwordField = 2, 3
	configurationField       = 4
	overlayField, asyncField = 3, 4
	operationField           = 1
)

// withField returns a call with one field of its request replaced. All other bytes
// stay, since writing the request anew would lose the fields that our stubs lack.
func withField(call []byte, id int16, kind thrift.TType, value []byte) ([]byte, error) {
	c := newCursor(call)
	if _, _, _, err := c.ReadMessageBegin(unbound); err != nil {
		return nil, errMalformed
	}
	if _, kind, id, err := c.ReadFieldBegin(unbound); err != nil || kind != thrift.STRUCT || id != requestField {
		return nil, errMalformed
	}
	changed := slices.Clone(call[:c.offset()])
	for {
		start := c.offset()
		_, found, foundID, err := c.ReadFieldBegin(unbound)
		if err == nil && found == thrift.STOP {
			head := written(func(p thrift.TProtocol) { _ = p.WriteFieldBegin(unbound, "", kind, id) })
			return slices.Concat(changed, head, value, call[start:]), nil
		}
		if err != nil || c.skip(found) != nil {
			return nil, errMalformed
		}
		if foundID != id {
			changed = append(changed, call[start:c.offset()]...)
		}
	}
}

// withMap returns a call with these settings as one field of its request.
func withMap(call []byte, id int16, settings map[string]string) ([]byte, error) {
	return withField(call, id, thrift.MAP, written(func(p thrift.TProtocol) {
		_ = p.WriteMapBegin(unbound, thrift.STRING, thrift.STRING, len(settings))
		for _, key := range slices.Sorted(maps.Keys(settings)) {
			_, _ = p.WriteString(unbound, key), p.WriteString(unbound, settings[key])
		}
	}))
}

// WithLogin returns an OpenSession call that names the user, as a server without SASL wants it.
func WithLogin(call []byte, user, password string) ([]byte, error) {
	text := func(s string) []byte { return written(func(p thrift.TProtocol) { _ = p.WriteString(unbound, s) }) }
	call, err := withField(call, userField, thrift.STRING, text(user))
	if err != nil {
		return nil, err
	}
	return withField(call, passwordField, thrift.STRING, text(password))
}
