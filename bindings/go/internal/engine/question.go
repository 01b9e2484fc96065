package engine

import "encoding/json"

// A Question is one of the module's JSON requests, with all that goes with it.
type Question struct {
	Request any
	// Unit is what it is put to, if anything.
	Unit      *Unit
	Documents [][]byte
	Now       Micros
}

// An envelope is a question as one instance is told it.
type envelope struct {
	Request   any     `json:"request"`
	Handle    *uint64 `json:"handle"`
	Evidence  *uint64 `json:"evidence"`
	Documents []int   `json:"documents,omitempty"`
}

// Ask puts a question to any instance, and reads the reply into answer.
func Ask(question Question, answer any) error {
	reply, err := withInstance(func(in *instance) (Reply, error) { return in.put(question, nil) })
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(reply.Text), answer)
}

// put asks a question, about the evidence with this handle unless that is nil.
func (in *instance) put(question Question, evidence *uint64) (Reply, error) {
	head := envelope{Request: question.Request, Evidence: evidence}
	if question.Unit != nil {
		handle, err := in.handle(question.Unit)
		if err != nil {
			return Reply{}, err
		}
		head.Handle = &handle
	}
	return in.send(head, question.Documents, question.Now)
}

func (in *instance) send(head envelope, documents [][]byte, now Micros) (Reply, error) {
	for _, document := range documents {
		head.Documents = append(head.Documents, len(document))
	}
	text, err := json.Marshal(head)
	if err != nil {
		return Reply{}, err
	}
	if err := in.write(append([][]byte{text}, documents...)...); err != nil {
		return Reply{}, err
	}
	return in.ask(in.call, uint64(len(text)), uint64(now))
}
