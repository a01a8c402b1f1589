package main

// The keys of the processes.
const (
	ProcessClaim  = "claim"
	ProcessReview = "review"
)

// The topics of the external tasks.
const (
	TopicAssess = "assess"
	TopicPayOut = "pay-out"
)

// The codes of the BPMN errors.
const (
	ErrorNoAccount = "no-account"
)

// The names of the messages.
const (
	MessageClaimFiled = "claim-filed"
	MessageSigned     = "signed"
)

// The ids of the elements.
const (
	ElementFiled        = "Filed"
	ElementRate         = "Rate"
	ElementAssessDamage = "Activity_0x1y2z3"
	ElementCovered      = "Covered"
	ElementRejected     = "Rejected"
	ElementReview       = "Review"
	ElementPay          = "Pay"
	ElementNoAccount    = "NoAccount"
	ElementSendCheque   = "SendCheque"
	ElementPaid         = "Paid"
	ElementAsked        = "Asked"
	ElementApprove      = "Approve"
	ElementSigned       = "Signed"
	ElementCoolOff      = "CoolOff"
	ElementReviewed     = "Reviewed"
)
