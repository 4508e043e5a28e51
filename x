inarow resume 1
5d97d408 {"job":"solve","version":1,"game":"tictactoe","position":"O.X/XX./O..:O","weak":false}
5153a5b0 {"nodes":1,"seconds":0.020811}

4a8247b2 {"moves":[],"guess":0,"order":[],"cost":[4,0.000233]}
c1a9b57e {"moves":[],"lower":-5,"upper":0,"move":8}
e7a05d42 {"nodes":4,"seconds":0.002255}
