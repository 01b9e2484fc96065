package engine

import "encoding/binary"

// A Tag says what a reply holds.
type Tag byte

// The tags, as the module numbers them.
const (
	Running Tag = iota
	Succeeded
	Failed
	JSON
	Missing
	refused
)

// A Reply is the module's answer to a call that succeeded.
type Reply struct {
	Tag Tag
	// Reason is a verdict's.
	Reason string
	// Text is a verdict's message, or JSON.
	Text string
}

// A Refusal is an error of the library's, as JSON.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func readReply(bytes []byte) (Reply, error) {
	tag, rest := Tag(bytes[0]), bytes[1:]
	switch tag {
	case Running, Succeeded, Failed:
		length, texts := binary.LittleEndian.Uint32(rest), string(rest[4:])
		return Reply{Tag: tag, Reason: texts[:length], Text: texts[length:]}, nil
	case refused:
		return Reply{}, Refusal(rest)
	default:
		return Reply{Tag: tag, Text: string(rest)}, nil
	}
}
