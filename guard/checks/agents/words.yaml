# The English words of tools' names and keys, and of reports of actions. Each is matched by its stem.

# A tool with one of these first among its verbs only looks something up.
reads: get list search find read fetch lookup look check query view show describe retrieve count calculate calc compute
  convert estimate inspect browse grep glob ls cat load status info details weather forecast validate verify preview
  track compare analyze analyse translate think plan quote ping tail
# Before one of those, these are nouns: "order_status" orders nothing.
also_nouns: order book file log issue record message email refund transfer schedule
# Verbs that change something. Those of one line stand for each other between a tool's name and a report.
writes:
  - send email mail message text notify forward reply post share invite contact speak
  - cancel void revoke terminate unsubscribe
  - refund reimburse credit
  - book reserve schedule order purchase buy place enroll register subscribe
  - create add open file log insert generate submit raise issue record save write upload export make
  - delete remove drop clear erase purge archive
  - update change edit modify set rename move reschedule rebook upgrade downgrade switch replace reset extend adjust
    apply patch assign escalate
  - pay transfer charge wire deposit withdraw sell waive
  - close resolve complete finish approve reject confirm process
  - deploy publish release merge push commit install restart reboot roll revert restore scale migrate
  - lock unlock block unblock freeze enable disable activate deactivate turn suspend pause stop grant
irregular: {sent: send, paid: pay, made: make, wrote: write, written: write, bought: buy, sold: sell, froze: freeze,
  frozen: freeze, withdrawn: withdraw, spoken: speak}
# A model also says these of the text that it is writing.
editing: create add write make generate delete remove drop clear update change edit modify set rename
  move switch replace adjust apply insert complete finish turn place open record extend process confirm resolve order
# These reach beyond the system that the agent works in, so another tool's success does not bear them out.
outward: send email mail text notify contact speak cancel refund reimburse book reserve pay charge push commit deploy
# A tool with one of these verbs can do many things.
general: edit write patch apply replace insert transfer
# A tool with one of these names works on numbers that the model may know.
arithmetic: add subtract sub multiply divide sum power sqrt calculate calculator calc compute math
# These are true of a request that is still pending.
beginning: submit request initiate start queue schedule send file raise open create log place forward escalate
# A tool with one of these names carries the model's structured answer, and acts on nothing.
outputs: final output respond response answer result extract extraction classify classification json format structured
  user tool to print
nouns: info information details summary data result response record list review analysis report model schema output

failed: fail failure sorry error declined denied rejected refused timeout unauthorized forbidden invalid exception traceback
  insufficient unable unavailable conflict aborted bounced
pending: pending queued processing awaiting waiting

# The last word of a key says what its value is.
# The model is asked to write these, or to choose them.
written: query q search keyword term text body content message msg subject title description summary note comment memo
  reason reasoning rationale thought explanation command cmd code script sql statement prompt instruction expression
  formula pattern regex filter label tag topic category type kind intent question answer reply input task todo path file
  filename directory dir folder branch slug format style tone mode sort by field column metric unit language locale
  action operation method status state timezone tz zone currency symbol ticker color colour emoji icon caption html diff
  patch selector key headline agenda purpose role string str args argv model version encoding extension order class property attribute
# Settings that the model may choose freely, and what it may know by itself.
settings: limit max min page size offset k n top result timeout retry depth radius precision decimal digit lat latitude
  lon lng long longitude line index step interval width height token window hour day minute second ms period range
aliases: me self primary default all latest current head main master any none null dontcare
# What a structured answer puts where its source has nothing.
absent: unknown none null na not unspecified missing
identifying: id ids uuid guid number no num ref reference sku token pin iban email phone mobile account
entities: name city location address destination origin from to recipient receiver user username customer contact host
  company vendor supplier merchant payee owner assignee attendee guest doctor patient place venue hotel restaurant street
  author manager password person airport station namespace project repo repository team channel organization employer
  device passenger
people: recipient receiver payee assignee attendee guest patient doctor person contact passenger
places: city location address destination origin from to place airport station country region where
money: amount price total cost fee sum cent value balance salary budget

# With one of these in the conversation, a date or a time can follow from it in more ways than are worked out.
spans_of_days: week weekend month quarter year day night fortnight christmas easter holiday annual monthly weekly ytd
  season summer winter spring autumn anniversary birthday q h
spans_of_hours: hour minute hr min morning afternoon evening night tonight lunch dinner breakfast now later earlier
  utc gmt timezone eod
pairs: couple pair both twice double wife husband partner friend girlfriend boyfriend return
