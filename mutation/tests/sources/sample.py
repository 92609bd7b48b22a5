memo = {}

def run(row, column):
    "Not mutated."
    for key in row:
        if (size := key // 2) > column and key not in memo: return size
        memo[key] = True; del memo[size]
