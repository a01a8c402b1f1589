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
	ElementFiled        = "Filed"            // start event
	ElementRate         = "Rate"             // business rule task
	ElementAssessDamage = "Activity_0x1y2z3" // service task: Assess damage
	ElementCovered      = "Covered"          // exclusive gateway
	ElementRejected     = "Rejected"         // end event
	ElementReview       = "Review"           // call activity
	ElementPay          = "Pay"              // service task
	ElementNoAccount    = "NoAccount"        // boundary event
	ElementSendCheque   = "SendCheque"       // service task
	ElementPaid         = "Paid"             // end event
	ElementAsked        = "Asked"            // start event
	ElementApprove      = "Approve"          // user task
	ElementSigned       = "Signed"           // intermediate catch event
	ElementCoolOff      = "CoolOff"          // intermediate catch event
	ElementReviewed     = "Reviewed"         // end event
)
