says(open_terminal,"{it} is connected to nothing at: {others}").
involves(open_terminal,Part,Port) :- open(Part,Port).

is_source(Part) :- node(Part,("battery"; "voltage_source"; "ac_source")).
says(shorted_source,"both ends of the source {it} are on {others}").
involves(shorted_source,Part,Net) :- is_source(Part), terminal(Net,Part,Port), terminal(Net,Part,Other), Port < Other.

says(shorted_part,"both ends of {it} are on {others}").
involves(shorted_part,Part,Net) :-
    drawn_terminal(Net,Part,Port), drawn_terminal(Net,Part,Other), Port < Other,
    #count { Name : port(Part,Name) } = 2, not is_source(Part).
