# `minicc fit`. The table is made up, and the reference values are those of lm, glm and predict in R 4.2.2.

table=$ROOT/tests/workbench/fit/functions.csv

# agrees START NUMBER...: the line of ./stdout that begins so has these numbers first, to six digits.
agrees() {
    awk -v start="$1" -v wanted="${*:2}" '
        index($0, start) == 1 && !found++ {
            count = split(wanted, numbers)
            words = split(substr($0, length(start) + 1), word, /[ ,]+/)
            for (i = 1; i <= words; i++)
                if (word[i] ~ /^-?[0-9]/ && ++seen <= count) right += (word[i] / numbers[seen] - 1) ^ 2 < 5e-7 ^ 2
        }
        END { exit !(found && right == count) }' stdout || fail "'$1' is not followed by ${*:2}: $(cat stdout)"
}

test_fit_linear_matches_r() {
    status 0 minicc fit linear 'bytes ~ size + loops*calls' "$table"
    agrees '(intercept) ' 35.49445328 8.338045876 4.256927079 0.0002555260568
    agrees 'size ' 3.049731667 0.05267138346 57.90111189 3.688650484e-28
    agrees 'loops ' 1.57951728 2.038588062 0.7748094426 0.4457191773
    agrees 'calls ' -6.916462743 12.23570541 -0.5652688188 0.5769291612
    agrees 'loops:calls ' 11.45735934 2.878136499 3.980825559 0.0005204443329
    agrees 'Residual standard error' 21.83902852 25
    agrees 'R squared' 0.9937467052 0.9927461781
}

test_fit_keeps_its_digits_on_a_year_and_its_square() {
    status 0 minicc fit linear 'bytes ~ year + I(year^2) + size' "$table"
    agrees '(intercept) ' 1543031.777 314715.8868 4.902935764 4.341653242e-05
    agrees 'year ' -1538.929615 313.8737705 -4.903020767 4.340679031e-05
    agrees 'I(year^2) ' 0.3837127405 0.07825758657 4.903201816 4.338604795e-05
}

test_fit_with_weights_and_no_intercept_matches_r() {
    status 0 minicc fit linear 'log(bytes) ~ log(size) + sqrt(loops) - 1' "$table" --weights no
    agrees 'log(size) ' 1.214842863 0.06144813714 19.77021468 5.491670653e-18
    agrees 'sqrt(loops) ' 0.206681355 0.1323679128 1.561415834 0.129658528
    agrees 'R squared' 0.9917711593 0.991183385
}

test_fit_logistic_matches_r() {
    status 0 minicc fit logistic 'hot ~ loops*calls' "$table"
    agrees '(intercept) ' -0.101550697 0.7864426241 -0.1291266443 0.8972574394
    agrees 'loops ' 0.2344890908 0.2142388777 1.094521654 0.2737262556
    agrees 'calls ' 1.06245301 1.214266258 0.8749753219 0.3815873334
    agrees 'loops:calls ' 0.1108773979 0.3242503074 0.3419500162 0.7323885084
    agrees 'Null deviance' 40.38070002 29
    agrees 'Residual deviance' 34.64837712 26
    status 0 minicc fit logistic 'cbind(yes, no) ~ loops + calls + log(size)' "$table"
    agrees 'loops ' 0.1869347705 0.03970752898 4.707791577 2.504149438e-06
    agrees 'log(size) ' -0.1138639529 0.08707712407 -1.307621883 0.1910015909
    agrees 'Null deviance' 51.03362646
    agrees 'Residual deviance' 20.40529264
}

test_fit_predicts_new_rows() {
    printf 'Name;Size;Loops;Calls\r\n=a;10;0;-1\r\nb;250,5;4;0,5\r\nc;1;;1\r\n' >new.csv
    status 0 minicc fit linear 'bytes ~ size + loops*calls' "$table" --predict new.csv
    agrees "'=a,10,0,-1," 72.90823269
    agrees b,250.5,4,0.5, 825.2267924
    grep -qx c,1,,1, stdout
    status 0 minicc fit logistic 'hot ~ loops*calls' "$table" --predict new.csv --predictions -
    agrees b,250.5,4,0.5, 0.8305298361
    holds stderr estimate
}

test_fit_holds_rows_out_by_seed() {
    minicc fit linear 'bytes ~ size' "$table" --test 0.2 --seed 1 --predictions one.csv -o one
    minicc fit linear 'bytes ~ size' "$table" --test 0.2 --seed 1 -o again
    minicc fit linear 'bytes ~ size' "$table" --test 0.2 --seed 2 -o two
    cmp one again
    differ one two
    holds one 'the 6 test rows'
    awk -F, 'NR == FNR { if (FNR > 1) tested[$1]; next } !($1 in tested)' one.csv "$table" >rest.csv
    minicc fit linear 'bytes ~ size' rest.csv -o rest
    diff <(grep '^size' one) <(grep '^size' rest)
}

# Each group's baselines come from the other two: the means are 6, 5.5 and 1.5.
test_fit_holds_groups_out_together() {
    printf 'g,y\na,1\na,1\nb,2\nb,2\nc,10\nc,10\n' >groups.csv
    status 0 minicc fit linear 'y ~ 1' groups.csv --folds 3 --group g --predictions -
    [ "$(uniq stdout | tr '\n' ' ')" = 'g,y,predicted a,1,6 b,2,5.5 c,10,1.5 ' ]
    grep -E '^mean +-1.25 +6.042 +5.667 +2.533$' stderr
}

test_fit_baselines_can_be_ratios() {
    printf 'before,after\n20,10\n40,20\n80,10\n' >sizes.csv
    status 0 minicc fit linear 'after ~ before' sizes.csv --ratio-to before
    grep -E '^mean ratio .* 8.333 +0.6667$' stdout
    grep -E '^median ratio .* 10 +1$' stdout
}

test_fit_explains_collinear_columns() {
    printf 'a,b,c,k,y\n1,0,3,7,2\n2,1,4,7,1\n3,5,2,7,7\n4,2,7,7,3\n5,1,10,7,9\n' >points.csv
    status 0 minicc fit linear 'y ~ .' points.csv
    holds stdout 'c = 1 + 2 a - 1 b'
    holds stdout 'k = 7'
    grep -E '^c +NA +NA' stdout
    minicc fit linear 'y ~ a + b' points.csv -o without
    diff <(grep '^[ab] ' stdout) <(grep '^[ab] ' without)
}

test_fit_says_when_it_is_exact() {
    printf 'x,y\n1,1\n2,2\n3,3\n' >line.csv
    status 0 minicc fit linear 'y ~ x' line.csv
    holds stdout 'The fit is exact'
}

test_fit_explains_separation() {
    printf 'x,y\n1,0\n2,0\n3,0\n4,1\n5,1\n' >complete.csv
    status 0 minicc fit logistic 'y ~ x' complete.csv
    holds stdout 'Perfect separation: in 5 of the 5 rows'
    grep -E '^x +NA' stdout
    printf 'x,flag,y\n1,0,0\n2,0,1\n3,0,0\n4,0,1\n5,0,1\n1,1,1\n4,1,1\n' >partial.csv
    status 0 minicc fit logistic 'y ~ x + flag' partial.csv
    holds stdout 'in 2 of the 7 rows'
    grep -x '  flag' stdout
    grep -E '^x +1.090' stdout
    printf 'x,y\n1,1\n2,1\n' >same.csv
    status 0 minicc fit logistic 'y ~ x' same.csv
    holds stdout 'Every row has the same outcome'
    status 0 minicc fit logistic 'hot ~ size + loops*calls' "$table"
    lacks stdout separation
}

test_fit_reads_what_spreadsheets_save() {
    minicc fit linear 'bytes ~ size + calls' "$table" -o clean
    { printf '\357\273\277'; sed 's/$/\r/' "$table"; } >windows.csv
    tr , '\t' <"$table" >tabs.csv
    tr ,. ';,' <"$table" >semicolons.csv
    sed 's/[^,]*/"&"/g' "$table" >quoted.csv
    { echo 'Sizes of functions, in bytes'; echo; sed '1y/bytesz/BYTESZ/; 5s/$/\n,,,,,,,\n/' "$table"; } >titled.csv
    for file in windows tabs semicolons quoted titled; do
        minicc fit linear 'bytes ~ size + calls' $file.csv | cmp - clean
    done
}

test_fit_names_what_is_wrong() {
    printf 'x,y\n1,2\n2,many\n0,3\n' >bad.csv
    refuses 1 "bad.csv:3: error: in row 3, column 'y' holds 'many'" minicc fit linear 'y ~ x' bad.csv --plot plot.svg
    absent plot.svg
    refuses 1 "in row 4, column 'x' holds 0, for which log(x)" minicc fit linear 'log(x) ~ 1' bad.csv
    refuses 1 'a logistic response is from 0 to 1' minicc fit logistic 'x ~ 1' bad.csv
    refuses 1 "no column 'z'" minicc fit linear 'x ~ z' bad.csv
    refuses 2 'expected ~' minicc fit linear 'y = x' bad.csv
    refuses 2 'I(a^2)' minicc fit linear 'y ~ x^2' bad.csv
    refuses 2 'between 0 and 1' minicc fit linear 'x ~ 1' bad.csv --test 20
    refuses 2 'would overwrite' minicc fit linear 'x ~ 1' bad.csv --plot bad.csv
    refuses 2 'two different outputs' minicc fit linear 'x ~ 1' bad.csv --plot out -o out
    printf 'x;y\n2,5;980\n3,5;1.234\n' >thousands.csv
    refuses 1 "thousands.csv:3: error: column 'y' holds '1.234'" minicc fit linear 'y ~ x' thousands.csv
}

test_fit_plots_each_row_and_escapes_names() {
    sed '1s/size/<b>/' "$table" >marked.csv
    status 0 minicc fit linear 'bytes ~ `<b>`' marked.csv --test 0.2 --plot plot.svg --log-axes
    [ "$(grep -c '<circle' plot.svg) $(grep -c "class='held'" plot.svg)" = '30 6' ]
    holds plot.svg '>200</text>'
    holds plot.svg '&#60;b&#62;'
    lacks plot.svg '<b>'
    lacks plot.svg nan
}
