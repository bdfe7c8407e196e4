package delegation

import (
	"bytes"
	"encoding/binary"

	"google.golang.org/protobuf/encoding/protowire"
)

// Hadoop writes a count up to 127 as one byte. A larger one follows a byte that is countMark less its length.
const countMark = 144

func appendCount(to []byte, n int) []byte {
	if n < 128 {
		return append(to, byte(n))
	}
	digits := bytes.TrimLeft(binary.BigEndian.AppendUint32(nil, uint32(n)), "\x00")
	return append(append(to, byte(countMark-len(digits))), digits...)
}

// writable reads Hadoop's own encoding. After a fault it gives empty values.
type writable struct {
	rest    []byte
	damaged bool
}

func (w *writable) take(n int) []byte {
	if w.damaged = w.damaged || n > len(w.rest); w.damaged {
		return nil
	}
	taken := w.rest[:n]
	w.rest = w.rest[n:]
	return taken
}

func (w *writable) count() (n int) {
	switch first := w.take(1); {
	case first == nil:
	case first[0] < 128:
		return int(first[0])
	case first[0] < countMark-3 || first[0] >= countMark:
		w.damaged = true
	default:
		for _, digit := range w.take(countMark - int(first[0])) {
			n = n<<8 | int(digit)
		}
	}
	return n
}

func (w *writable) field() []byte { return w.take(w.count()) }

func readWritable(data []byte) (tokens []Token, _ error) {
	w := &writable{rest: data}
	for n := w.count(); n > 0 && !w.damaged; n-- {
		tokens = append(tokens, Token{alias: string(w.field()), Identifier: w.field(), Password: w.field(), Kind: string(w.field()), Service: string(w.field())})
	}
	if w.damaged {
		return nil, errDamaged
	}
	return tokens, nil
}

// message holds a protobuf message's fields by number. All of those in a token file are bytes.
type message map[protowire.Number][][]byte

func (m message) one(number protowire.Number) []byte { return bytes.Join(m[number], nil) }

func parseMessage(data []byte) (message, error) {
	m := message{}
	for len(data) > 0 {
		number, kind, tag := protowire.ConsumeTag(data)
		if tag < 0 || kind != protowire.BytesType {
			return nil, errDamaged
		}
		value, length := protowire.ConsumeBytes(data[tag:])
		if length < 0 {
			return nil, errDamaged
		}
		m[number], data = append(m[number], value), data[tag+length:]
	}
	return m, nil
}

func readProtobuf(data []byte) (tokens []Token, _ error) {
	body, length := protowire.ConsumeBytes(data)
	credentials, err := parseMessage(body)
	if length < 0 || err != nil {
		return nil, errDamaged
	}
	for _, raw := range credentials[1] {
		entry, err := parseMessage(raw)
		if err != nil {
			return nil, err
		}
		token, err := parseMessage(entry.one(2))
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, Token{alias: string(entry.one(1)), Identifier: token.one(1), Password: token.one(2), Kind: string(token.one(3)), Service: string(token.one(4))})
	}
	return tokens, nil
}
