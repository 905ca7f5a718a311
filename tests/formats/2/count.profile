minicc-profile 2
function count.c:weight 1953670586 5 59 36 11 6 6
missed 3 36 11 11 6 6 6 6
function count.c:weigh 2310329942 3 1 59 1
missed 0 59 1 1
function count.c:count_long_words 4177726813 7 10 120 10 0 120 60 60
missed 0 120 9 10 0 0 1 120 19 60 3 60
function count.c:main 1100494462 5 1 0 1 10 1
missed 0 0 1 1 0 10 1 1
