# Model-written word lists for reading what an English prompt leaves out.

# "The moon" needs no more words to say which.
unique: >-
  moon sun earth world universe sky sea ocean equator internet web atmosphere horizon planet galaxy wind rain tides
  seasons stars planets poles arctic tropics climate environment alphabet bible pope dinosaurs past future body brain
  heart liver lungs kidneys pancreas spleen stomach skin blood spine eye appendix immune human flu common wheel electron
  atom solar periodic same difference best most fastest easiest cheapest way following

# One holder at a time, in each of many places.
offices: >-
  president minister king queen emperor chancellor governor mayor senator monarch leader ruler premier ceo chairman
  speaker champion

# What a question about these comes to depends on where it is asked.
local: >-
  legal illegal law laws allowed compulsory mandatory required permit licence license visa tax taxes vat wage voting vote
  limit entitled pension insurance fine penalty emergency holiday holidays weather forecast rain snow snowfall rainfall
  sunset sunrise frost season hottest coldest nearest nearby local capital currency population timezone zone tap plug
  rent parliament unemployment inflation gdp statute regulations permission

# Words that name a kind of thing and no particular one, so a prompt made of them alone is about nothing yet.
generic: >-
  accident account act actor actress address age agreement airport album amendment amount animal answer app application
  appointment area army article artist attack author award band bank battle bill bird boat book border boss box brand
  bridge budget bug building bus business call camera capacity car card case castle cause championship channel chapter
  character charge chart child church city class client club coach code colour color company competition computer concert
  condition conference contract cost country county course court crisis cup customer cycle damage data date day deadline
  deal decision degree design device director disease dish distance doctor document dose drug election element email
  empire ending engine episode equation error event exam expansion experiment fee festival field fight file film final
  flag flight form formula founder fruit function fund game goal government group height hero hospital hotel hour house
  incident ingredient instrument interest invention island issue item job journey judge key lake language launch lead
  league length lesson letter level library line list loan location machine main manager map market match material meal
  measurement medication medicine meeting member message method model month mountain movie museum name network novel
  number offer office option order organisation organization owner package page painter painting paper park part party
  password patient payment people period person phone picture piece place plan plane plant play player plot poem point
  policy population position price prize problem process product program project property protest question race range
  rate reaction recipe record region release report request restaurant result revolution river road role room route rule
  sale salary schedule school score screen season sequel series service setting shape ship shop show singer site size
  software solution song species speech speed sport stadium star state station statue stock store storm story street
  student study subject system table task teacher team temperature term test theory thing ticket time title tool topic
  total tournament tower town train treatment treaty tree trial trip type unit update value version video villain volume
  war website week weight winner word work writer year
  happen happened start started begin began end ended finish open close come go get take make give use need mean cost
  win won lose lost die died born live build built write wrote play played say said tell explain describe show find know
  want like work worked fix help change pay buy sell put keep run last next first new old long big much many far tall high
  good bad better worse best cheap safe right wrong real really please thanks one two ones else still also exactly usually
  kindly wonder grateful mind able must may might shall whats hows pls ok okay hey hi quick current latest now today
